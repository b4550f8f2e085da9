"""One unchanging state of a project, loaded as far as it is used."""

import errno
import hashlib
import threading
import weakref
from collections.abc import Callable, Hashable
from contextlib import ExitStack
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from coscout import progress
from coscout.arrays import Mask
from coscout.choices import ModelName
from coscout.corpus import Corpus, Filters
from coscout.corpus.background import field_corpus
from coscout.corpus.storage import load_corpus, load_records, load_regrouping
from coscout.errors import Damaged
from coscout.project.manifest import Manifest
from coscout.project.settings import Settings
from coscout.project.stages import ACCOUNT, RANKER, prepare_serving
from coscout.project.store import lease
from coscout.records import Account, Records

if TYPE_CHECKING:  # these load Numba, which looking up and correcting people does without
    from coscout.advice import Expertise
    from coscout.advice.partners.reasons import Explainer
    from coscout.advice.partners.suggestions import Suggester
    from coscout.ranking import Recommender

Value = TypeVar("Value")
LISTS = "lists"
_EXHAUSTED = (errno.EMFILE, errno.ENFILE, errno.ENOMEM)  # no fault of the project


class Snapshot:
    """Its parts stay on disk for as long as the object lives, whatever writers do meanwhile."""

    def __init__(self, project: Path, manifest: Manifest) -> None:
        self.project, self.manifest = project, manifest
        self._memos: dict[Hashable, Any] = {}
        self._making: dict[Hashable, threading.Lock] = {}
        with ExitStack() as leases:
            manifest.check_current(project)
            for part in manifest.parts.values():
                try:
                    leases.enter_context(lease(project / part.folder))
                except OSError as error:
                    if error.errno in _EXHAUSTED:
                        raise
                    raise Damaged(f"{project / part.folder}: {error.strerror}") from None
                if file := part.resized(project):
                    raise Damaged(f"{project / file} is missing or changed")
            weakref.finalize(self, leases.pop_all().close)

    @classmethod
    def open(cls, project: Path) -> "Snapshot":
        while True:
            manifest = Manifest.read(project)
            try:
                return cls(project, manifest)
            except Damaged:
                if Manifest.read(project) == manifest:  # else a writer switched just now
                    raise

    @property
    def settings(self) -> Settings:
        return self.manifest.settings

    def part(self, name: str) -> Path:
        return self.project / self.manifest.parts[name].folder

    def memo(self, key: Hashable, make: Callable[[], Value]) -> Value:
        """`make()`, computed once for this state however many threads ask."""
        with self._making.setdefault(key, threading.Lock()):
            if key not in self._memos:
                self._memos[key] = make()
            return cast(Value, self._memos[key])

    def load(self, key: Hashable, read: Callable[[], Value]) -> Value:
        """`memo` for what is read from parts: unreadable content is reported as damage."""
        try:
            return self.memo(key, read)
        except (OSError, ValueError) as error:
            if getattr(error, "errno", None) in _EXHAUSTED:
                raise
            raise Damaged(f"{self.project}: {error}") from error

    @property
    def corpus(self) -> Corpus:
        folders = self.part("records"), self.part("people") / "corpus"
        return self.load("corpus", lambda: load_corpus(*folders, self.project / LISTS))

    @property
    def field(self) -> Corpus:
        """The corpus without its background papers. Its people have numbers of their own."""
        if self.corpus.in_field.all():
            return self.corpus
        stored = self.part("records")
        return self.load(
            "field", lambda: field_corpus(self.corpus, load_records(stored, bulky=False))
        )

    @property
    def records(self) -> Records:
        """The records in full, with abstracts, references and every identifier."""
        return self.load("records", lambda: load_records(self.part("records")))

    @property
    def account(self) -> Account:
        path = self.part("records") / ACCOUNT
        return self.load("account", lambda: Account.from_json(path.read_text("utf-8")))

    @property
    def has_own_id(self) -> Mask:
        """By person, whether their id is the user's own."""

        def read() -> Mask:
            own = load_records(self.part("records"), bulky=False).authorships["own_id"]
            return self.corpus.ids["author_id"].is_in(own.drop_nulls().implode()).to_numpy()

        return self.load("own ids", read)

    @property
    def digest(self) -> str:
        """Of the sources, the settings, who is who, who is hidden, and coscout's version."""

        def make() -> str:
            regrouping = load_regrouping(self.part("people") / "corpus")
            made_from = (
                version("coscout"),
                sorted(self.manifest.sources),
                self.settings,
                regrouping,
            )
            corpus = self.corpus
            people = corpus.authorships["person"], corpus.ids["hidden"], corpus.papers["background"]
            parts = [repr(made_from).encode(), *(column.to_numpy().tobytes() for column in people)]
            return hashlib.sha256(b"".join(parts)).hexdigest()

        return self.memo("digest", make)

    @property
    def expertise(self) -> "Expertise":
        from coscout.advice import Expertise

        return self.load("expertise", lambda: Expertise(self.corpus, self.part("index")))

    @property
    def explainer(self) -> "Explainer":
        from coscout.advice.partners.chains import Introductions
        from coscout.advice.partners.reasons import Explainer

        corpus, limit = self.corpus, self.settings.max_authors
        introductions = self.memo("introductions", lambda: Introductions(corpus, limit))
        return Explainer(corpus, self.expertise, introductions)

    def recommender(self, name: ModelName = "ranker") -> "Recommender":
        """The named model on the whole corpus. Any but the ranker is trained when first asked."""
        from coscout import ranking

        def stored() -> "Recommender":
            model = ranking.load_model(self.part("models") / RANKER)
            try:
                prepared = prepare_serving(self.corpus, self.settings, self.part("serving"))
            except OSError:  # a read-only folder or a full disk: this process keeps them in memory
                prepared = None
            return ranking.recommender(self.corpus, model, prepared)

        def trained() -> "Recommender":
            model = ranking.train(self.corpus, name, self.settings.max_authors)
            return ranking.recommender(self.corpus, model)

        key = ("recommender", name)
        return self.load(key, stored) if name == "ranker" else self.memo(key, trained)

    def suggester(
        self,
        model: ModelName,
        filters: Filters | None,
        beyond_circle: bool = False,
        leaders: bool = False,
    ) -> "Suggester":
        """One without constraints is kept, since it remembers its look at the whole field."""
        from coscout.advice.partners.suggestions import Suggester

        filters = filters or Filters()
        recommender = self.recommender(model)
        if leaders:
            recommender = recommender.for_leaders()
            if caveat := self.corpus.leadership.caveat:
                progress.note(caveat)
        made = Suggester(self.explainer, recommender, filters, bool(beyond_circle), bool(leaders))
        constrained = beyond_circle or leaders or filters != Filters()
        return made if constrained else self.memo(("suggester", model), lambda: made)
