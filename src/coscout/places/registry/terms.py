"""Names and addresses as terms, which are the same in any language or abbreviation."""

import re
from functools import cache

import polars as pl

from coscout.spelling import fold_all, replaced

# What stands before a term.
NOTHING, STOP_WORD, AND, COMMA = range(4)
STEM_LENGTH = 8

# Each term with the words that it stands for. One that ends in * is the beginning of a word.
_SYNONYMS = """
univ universi* univerz* uniwersyte* universt* univers uni yliopisto egyetem* panepistim*,
hosp hospita* hop hopita* ospedal* osped krankenhaus klinikum spital ziekenhuis sjukhus* sykehus*
szpital* hastanesi,
inst institu* istitut* instytut* ist enstitu*, ctr center* centre* centro* centrum zentrum,
coll college* colegio, sch school* ecole escuela escola scuola, acad academ* akadem* accadem*,
dept dep dpt depto departm* departa* departe* dipartim* dipartimento,
fac facul* facol* fakul*, lab labs laborat*, div division*,
fdn foundation* fondation fondazione fundacio* fundacao stiftung stichting,
med medic* medizin* medecin* medisch* medycz*, clin clinic* cliniq* klinik kliniken klinisch*,
natl nation* nacion* nacl nazion* nazl, int intl internat* internac* internaz*,
sci scien* ciencia* wissenschaft*, technol tech techn* tecn* tekn*,
polytech polytec* politec* politeh* politekn*, res research recherche* ricerc* investigac* rech,
engn eng engineering, hlth health sante salud saude, agr agri agric* agrar*, adv advanced,
amer american, appl applied, archaeol archaeolog* archeol* arqueol*, assoc associat*,
biomed biomedic*, calif california, canc cancer, cardiovasc cardiovascular,
cent central centrale, chem chemi* chimi* quimic*, childrens children, comp comput*,
dent dental dentistry, dev development, dis disease*, econ econom*, educ education*,
elect electr*, environm environment*, expt experiment*, fed federal federale, gen general*,
geosci geoscience*, govt government, hist histor*, ind industr*, informat information,
mat material*, math mathemat*, mech mechanic*, mem memorial, metab metabol*, mil military,
minist minist*, mol molecul*, mt mount, municipal munic, nat natural, nucl nuclear,
nutr nutrition*, orthoped orthop orthopaed* orthoped*, penn pennsylvania,
pediat pediatr* paediat*, pharm pharma pharmac*, phys physic* physiq* fisic*,
prov provinc*, psychiat psychiatr*, publ public, reg regional*, rehabil rehabilit*,
soc society societe social, st saint, surg surgery surgical, syst system*,
tradit traditional, vet veteran* veterinar*, catholic cathol* catol* cattol* kathol*,
autonom autonom*, north northern n, south southern so s, east eastern, west western,
affiliated affil*, 1 first 1st, 2 second 2nd ii, 3 third 3rd iii, 4 fourth 4th iv,
5 fifth 5th, 6 sixth 6th, 7 seventh 7th vii, 8 eighth 8th viii, 9 ninth 9th, 10 tenth 10th
"""
_AND = ("and", "&", "und", "et", "y", "e")
_STOP_WORDS = """the of at in for to de del della delle dell degli dei di da do dos das du des la le
les el los d l a an fur zu zur der den studi van voor w im inc ltd llc gmbh co corp corporation
company limited ag plc bv"""
_TOKEN = r"[\p{L}\p{M}]+(?:['’`´][\p{L}]+)?|[0-9]+(?:st|nd|rd|th)?|[,;:()\[\]/|，；&]| [-–—] "
# Initials that stand for several terms where a name follows.
_INITIALS = {
    "CHR?U": "Centre Hospitalier Universitaire",
    "TU": "Technical University",
    "UC": "University of California",
    "VA": "Veterans Affairs",
    r"U\.S\.": "United States",
}
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}]"
_GLUED = r"(\p{Ll}{6})(\p{Lu})|(\p{Ll}{2})(\p{Lu}\p{Ll}{5})"
_COMPOUND = r"(?i)\b(universit(?:ä|ae?)ts|universitets|uni)(klinik|spital|medizin|sjuk|syke|hosp)"


def tokenise(texts: pl.Series) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The texts' tokens (row, word, before), and by `word` its `folded`, `term` and `capitals`."""
    texts = replaced(texts, r"\p{Ll}{2}\p{Lu}", _GLUED, "$1$3 $2$4")
    texts = replaced(texts, "ts[kKsmh]|ni[kK]lin|TS[KSMH]", _COMPOUND, "$1 $2")
    texts = replaced(
        texts, "(?i)universit(?:ä|ae?)tsklinik|klinik ", r"(?i)(ts|uni) klinik\b", "$1 klinikum"
    )
    for initials, meaning in _INITIALS.items():
        pattern = rf"\b{initials} (d[e'’]|\p{{Lu}}\p{{Ll}})"
        texts = replaced(texts, f"{initials} ", pattern, f"{meaning} $1")
    tokens = texts.str.extract_all(_TOKEN).to_frame("written").with_row_index("row")
    tokens = tokens.explode("written").drop_nulls()
    words = _analyse(tokens["written"].unique(maintain_order=True)).with_row_index("word")
    tokens = tokens.join(
        words.select("written", "word", "mark"), on="written", maintain_order="left"
    )
    mark, row = pl.col("mark"), pl.col("row")
    before = pl.max_horizontal(
        mark.shift(), pl.when(mark.shift() > NOTHING).then(mark.shift(2))
    ).fill_null(NOTHING)
    kept = tokens.with_columns(before=before).filter(mark == NOTHING)
    first = row.ne_missing(row.shift())
    before = pl.when(first).then(COMMA).otherwise("before").cast(pl.Int8)
    return kept.select("row", "word", before=before), words.select("folded", "term", "capitals")


def _analyse(written: pl.Series) -> pl.DataFrame:
    bare = replaced(written, "['’`´]", r"(?i)^(?:d|l|dell|all|nell)['’`´]", "")
    words = pl.DataFrame(
        {"written": written, "folded": fold_all(bare).str.replace_all(" ", "", literal=True)}
    )
    folded = pl.col("folded")
    mark = (
        pl.when(pl.col("written").str.to_lowercase().is_in(_AND))
        .then(AND)
        .when(folded == "")
        .then(COMMA)
        .when(folded.is_in(_STOP_WORDS.split()) | folded.str.contains("^[0-9]{5}"))
        .then(STOP_WORD)
        .otherwise(NOTHING)
    )
    return words.with_columns(
        # Without spaces a whole name is one word, and its stem would be its city.
        term=words["folded"].zip_with(written.str.contains(_UNSPACED), stems(words["folded"])),
        mark=mark.cast(pl.Int8),
        capitals=pl.col("written").str.contains(r"\p{Lu}.*\p{Lu}"),
    )


def stems(folded: pl.Series) -> pl.Series:
    """The term of each folded word."""
    pattern, meanings = _synonyms()
    known = folded.filter(folded.str.contains(pattern.pattern)).unique().to_list()
    found = [meanings[match.lastindex or 0] for word in known if (match := pattern.match(word))]
    plain = folded.str.replace_many(["ae", "oe", "ue"], ["a", "o", "u"]).str.strip_prefix("0")
    plain = replaced(plain, "olog", "olog[a-z]{1,6}$", "ol").str.slice(0, STEM_LENGTH)
    plain = plain.zip_with(plain.str.len_bytes() < 6, plain.str.strip_suffix("s"))
    return folded.replace_strict(known, found, default=plain, return_dtype=pl.String)


@cache
def _synonyms() -> tuple[re.Pattern[str], list[str]]:
    """A pattern with a group for each term, and the term of each group's number."""
    entries = [entry.split() for entry in _SYNONYMS.split(",")]
    groups = ("|".join(words).replace("*", "[a-z]{0,7}") for words in entries)
    return re.compile(f"^(?:({')|('.join(groups)}))$"), ["", *(words[0] for words in entries)]
