"""The evidence: the study of Yu et al. (2014) on any corpus, and backtests of the advice."""

from coscout.study.backtest import Backtest, run_backtest
from coscout.study.plan import Plan, choose_windows
from coscout.study.run import Origin, Study, run_study

__all__ = ["Backtest", "Origin", "Plan", "Study", "choose_windows", "run_backtest", "run_study"]
