"""The values that options and arguments take. They stand apart so that `--help` loads little."""

from typing import Literal

Method = Literal["learned", "name-affiliation", "name"]
ModelName = Literal["ranker", "logistic", "svm", "recent_walk", "adamic_adar"]
NetworkKind = Literal["scipy", "networkx"]
ServiceName = Literal["pubmed", "openalex"]
Stage = Literal["early", "mid", "senior"]
Level = Literal["people", "organisations", "countries", "topics"]

# The most records that are fetched around one person or to complete some, and for a staff list.
BUDGET, LIST_BUDGET = 5000, 50_000
