"""What a pronoun does in its sentence, as far as the words around it show."""

from erica_plugins.text.lexicon import AUXILIARIES, CONJUNCTIONS, is_verb
from erica_plugins.text.phrases import DETERMINERS, PREPOSITIONS, word_set
from erica_plugins.text.rewriting.context import Context

# First and second persons stay, since their verbs would not agree. So do reflexives.
_REPLACEABLE = word_set("he him his she her hers it its they them their theirs")
_POSSESSIVE = word_set("his hers its their theirs")
_CLITICS = word_set("'d 'll 're 've")
_HONOURS = word_set("majesty highness excellency holiness honour honor lordship ladyship grace")
_ADVERBS = word_set("not n't also still just now then never always already soon even very so too")
_LINKS = word_set("is was 's be been seems seemed appears appeared becomes became remains remained")
_CHANGES = word_set("got gets getting grew grows turned started began stopped kept to")
_WEATHER_AND_TIME = word_set(
    "rain rains rained raining snow snows snowed snowing hailed hailing drizzled drizzling poured "
    "pouring freezing thundered sunny cloudy windy foggy rainy stormy cold colder hot warm chilly "
    "dark light late early time noon midnight morning afternoon evening night dawn dusk spring "
    "summer autumn winter o'clock monday tuesday wednesday thursday friday saturday sunday"
)
_TAKES_A_CLAUSE = word_set(
    "seems seemed appears appeared turns turned happens happened follows matters mattered looks "
    "looked sounds feels felt emerged occurred depends takes took take helps makes surprised"
)
_STARTS_A_CLAUSE = word_set("that who whether if how why what when where to")
_REFERS_BEFORE_TO = word_set(
    "able about close due home likely next set similar subject going known sold sent lent "
    "built shown meant"
)
_TAKES_AN_EMPTY_OBJECT = word_set(
    "make makes made making find finds found think thought consider considered deemed"
)
# After one of these, "her" is an object.
_STARTS_NO_NOUN = (
    PREPOSITIONS
    | DETERMINERS.keys()
    | (AUXILIARIES - {"will"})
    | CONJUNCTIONS
    | word_set(
        "what who how why which i you he she it we they me him us them not up down out off away "
        "again too there here now then today yesterday tomorrow tonight once twice alone aside "
        "around along across behind toward towards go come know feel see say something anything "
        "nothing everything well instead anyway soon afterwards outside inside"
    )
)
_MAY_BE_AN_ADVERB = word_set("home back first last next later more most much very best")
_TIMES = word_set("week month year night time spring summer autumn winter much")
_ADJECTIVES_IN_LY = word_set("family only early lovely daily elderly lonely friendly belly reply")
# "He gave her money" and "he saw her work" can each be read in two ways.
_TAKES_TWO_OBJECTS = word_set(
    "give gives gave given giving offer offers offered send sends sent tell tells told show shows "
    "showed pay pays paid hand handed lend lent teach taught owe owes owed bring brought awarded "
    "ask asked granted promised denied cost won earned wished bought sold"
)
_TAKES_A_COMPLEMENT = word_set(
    "make makes made let lets help helps helped see saw hear heard watched call calls called named "
    "appointed elected found keep kept left considered"
)
_TAKES_AN_ADVERB = word_set(
    "take takes took taken taking bring brings brought send sends sent drive drives drove driven "
    "walk walks walked follow followed carry carried welcome welcomed call calls called want"
)
_AHEAD = 9


def can_be_replaced(context: Context, index: int) -> bool:
    word, before, after = (context.word(index + offset) for offset in (0, -1, 1))
    is_in_a_title = context.words[index][0].isupper() and not context.starts_sentence(index)
    is_either = (after in ("or", "/") and context.word(index + 2) in _REPLACEABLE) or (
        before in ("or", "/") and context.word(index - 2) in {*_REPLACEABLE, "s"}
    )
    return word in _REPLACEABLE and not (
        is_in_a_title
        or is_either
        or context.words[index] == "IT"
        or after in _CLITICS
        or (after in _HONOURS and context.words[index + 1].istitle())
        or (word in ("he", "she", "they") and after == "who")
        or (word in ("them", "it") and after in ("all", "both"))
        or ("-" in (before, after) and not context.starts_sentence(index))
        or (word == "it" and _refers_to_nothing(context, index))
    )


def is_possessive(context: Context, index: int, follows_its_subject: bool) -> bool | None:
    """`None` where "her" can be read both ways."""
    word, before, after = (context.word(index + offset) for offset in (0, -1, 1))
    if word != "her":
        return word in _POSSESSIVE
    ahead = context.rest_of_sentence(index, 2)
    starts_a_phrase = index in context.phrase_starts and after != "and"
    if after == "own" or context.starts_sentence(index):
        return True
    if not ahead or not after[:1].isalnum():
        if after not in ('"', "'", "$", "£", "€") or not ahead[1:]:
            return False
        return True if starts_a_phrase and before not in _TAKES_TWO_OBJECTS else None
    if after in _STARTS_NO_NOUN and ahead[1:] != ["-"]:
        return None if starts_a_phrase else False
    if follows_its_subject:
        return True
    if after in ("home", "back") and before in _TAKES_AN_ADVERB:
        return False
    if before in _TAKES_TWO_OBJECTS or (after in _MAY_BE_AN_ADVERB and _TIMES & {*ahead[1:]}):
        return None
    if starts_a_phrase:
        return True
    if after.endswith("ly") and after not in _ADJECTIVES_IN_LY:
        return (
            None if ahead[1:] and ahead[1].isalpha() and ahead[1] not in _STARTS_NO_NOUN else False
        )
    is_unclear = after in _MAY_BE_AN_ADVERB - {"home"} and not "".join(ahead[1:]).isalpha()
    return None if is_unclear or is_verb(after) or before in _TAKES_A_COMPLEMENT else True


def _refers_to_nothing(context: Context, index: int) -> bool:
    """As in "it rained", "it is hard to say", "it was Ilsa who left" and "made it clear that"."""
    ahead = context.rest_of_sentence(index, _AHEAD)
    clause = ahead[: next((i for i, w in enumerate(ahead) if w in (",", ";", ".", "and")), _AHEAD)]
    if context.word(index - 1) in _TAKES_AN_EMPTY_OBJECT and (
        context.word(index - 1).startswith("ma") or not _STARTS_A_CLAUSE.isdisjoint(clause[1:4])
    ):
        return True
    helpers = AUXILIARIES | _LINKS | _ADVERBS | _CHANGES
    skipped = next(
        (i for i, word in enumerate(clause) if word not in helpers and not word.endswith("ly")),
        len(clause),
    )
    rest, is_linked = clause[skipped:], not _LINKS.isdisjoint(clause[:skipped])
    if not rest:
        return "early" in clause
    is_a_day = rest[0] in ("a", "an") and rest[-1] in {*_WEATHER_AND_TIME, "day"}
    if rest[0] in _WEATHER_AND_TIME or is_a_day or "o'clock" in rest or rest[0] in ("like", "as"):
        return True
    if not (is_linked or rest[0] in _TAKES_A_CLAUSE):
        return False
    if {"seems", "seemed", "appears", "appeared"} & {*clause[:skipped]} and "to" not in clause:
        return True
    return rest[0] in ("worth", "unclear", "clear", "true", "possible") or any(
        word in _STARTS_A_CLAUSE and not (word == "to" and _refers_before_to(rest[:position]))
        for position, word in enumerate(rest)
    )


def _refers_before_to(words: list[str]) -> bool:
    """As in "it was sold to Dalmark" and "it is close to Oslo"."""
    return bool(words) and (words[0].endswith(("ed", "en")) or words[0] in _REFERS_BEFORE_TO)
