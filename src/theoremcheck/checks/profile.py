"""What a reader of a subject's verdict must be told first."""

from theoremcheck.record.schema import Profile
from theoremcheck.regression.kind import Kind

_WORDS = {
    "intercept": "an intercept",
    "weights": "sample weights",
    "offset": "an offset",
    "sparse": "sparse input",
    "float32": "float32 input",
    "many_responses": "many responses at once",
}


def profile_of(subject: Kind) -> Profile:
    options = {
        words: getattr(subject, name)
        for name, words in _WORDS.items()
        if name in subject.understands
    }
    accuracy = f"a relative error of {subject.rtol:g}" if subject.rtol else "rounding"
    if subject.sparse_rtol > subject.rtol:
        accuracy += f", and {subject.sparse_rtol:g} on sparse input"
    return Profile(
        kind=subject.description,
        takes=[words for words, taken in options.items() if taken],
        accuracy=accuracy,
        unchecked=[
            *(words for words, taken in options.items() if not taken),
            *(f"inputs outside “{condition.text}”" for condition in subject.conditions),
            *["wide or dependent columns"] * (not subject.any_rank),
            *["ill-conditioned inputs"] * (not subject.stresses),
        ],
    )
