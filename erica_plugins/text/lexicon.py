"""The closed classes of English words that the rules for sentences and rewriting rely on."""

from erica_plugins.text.phrases import PREPOSITIONS, word_set

LEADING_ABBREVIATIONS = word_set(
    "Mr Mrs Ms Mx Messrs Mme Mlle Prof Rev Revd Fr Msgr Hon Rt Pres Gov Sen Sens Rep Reps Amb Atty "
    "Gen Lt Lieut Col Maj Capt Cmdr Cdr Adm Brig Sgt Cpl Pvt Pfc Det Insp Supt Asst Mt Ft Ste "
    "e.g i.e cf viz vs v"
)
"""Something always follows these."""
CLOSING_ABBREVIATIONS = word_set(
    "Inc Corp Ltd Co Cos Pty Plc Jr Sr Esq Ave Blvd Rd etc al "
    "Ala Ariz Ark Calif Colo Conn Del Fla Ga Ill Ind Kan Kans Ky La Md Mass Mich Minn Miss Mo Mont "
    "Neb Nebr Nev Okla Ore Pa Tenn Tex Va Vt Wash Wis Wisc Wyo"
)
"""These end a name or a list, so a capital after them mostly starts a sentence."""
OTHER_ABBREVIATIONS = word_set(
    "Dr St Bros Dept Univ Assn Mfg Intl Jan Feb Apr Aug Sep Sept Oct Nov Dec approx"
)
BEFORE_A_NUMBER = word_set("no nos nr vol vols pp fig figs art sec ch op ca est fl tel ext ref")

AUXILIARIES = word_set(
    "is are was were am be been being has have had do does did will would shall should can could "
    "may might must"
)
CONJUNCTIONS = word_set(
    "and or but nor so yet if because when while where whereas than though although unless until "
    "since whether that"
)
NEEDS_A_NEXT_WORD = (
    PREPOSITIONS | AUXILIARIES | CONJUNCTIONS | word_set("the a an its their his our whose which &")
)
SENTENCE_OPENERS = (
    PREPOSITIONS
    | CONJUNCTIONS
    | (AUXILIARIES - {"will", "may"})
    | word_set(
        "the a an this these those there here he she it they we you his her its their our my your "
        "what who why how which some many most all both each every no not none several such other "
        "another however then later now today yesterday meanwhile also still thus therefore "
        "instead despite according following please thanks last earlier afterwards once only"
    )
)
"""With a capital, one of these starts a sentence far more often than it continues a name."""
_IRREGULAR_PAST = word_set(
    "said says told met won lost left led ran grew took gave made went came became began bought "
    "sold built wrote spoke sang taught held kept paid sent spent saw knew found fell rose got"
)
_PLURAL_NOUNS = word_set("people children men women police staff teeth feet mice cattle")
_SINGULAR_NOUNS = word_set("news series species gas lens physics politics economics")


def looks_plural(noun: str) -> bool:
    """`noun` is in lower case."""
    has_the_ending = noun.endswith("s") and not noun.endswith(("ss", "us", "is"))
    return noun in _PLURAL_NOUNS or (has_the_ending and noun not in _SINGULAR_NOUNS)


def is_verb(word: str) -> bool:
    """True of the auxiliaries and of most past tenses, which need no tagger to be known."""
    return (
        word in AUXILIARIES
        or word in _IRREGULAR_PAST
        or (word.endswith("ed") and len(word) > 3 and word.islower())
    )
