"""Turn any text into LaTeX that pdflatex prints as it is, with no package loaded."""

import re
import unicodedata

_HYPHEN_BEFORE_ANOTHER = re.compile("-(?=-)")  # the two would merge into a dash
_GREEK = dict(
    zip(
        "αβγδεζηθικλμνξπρςστυφχψωϵϕϑµΓΔΘΛΞΠΣΥΦΨΩ",
        """alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho
        varsigma sigma tau upsilon varphi chi psi omega epsilon phi vartheta mu
        Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega""".split(),  # noqa: SIM905
        strict=True,
    )
)
_SYMBOLS = dict(
    zip(
        "±∓≤≥≠≈∼×÷·∞→←↔↑↓∈∑√∂∇ℓ†‡★•\\|",
        """pm mp leq geq neq approx sim times div cdot infty rightarrow leftarrow leftrightarrow
        uparrow downarrow in sum surd partial nabla ell dagger ddagger star bullet
        backslash vert""".split(),  # noqa: SIM905
        strict=True,
    )
)
_REPLACEMENTS = {
    **{sign: rf"$\{name}$" for sign, name in (_GREEK | _SYMBOLS).items()},
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο", "ABEZHIKMNOPTXo", strict=True)),  # these have no command
    **{sign: f"$^{digit}$" for digit, sign in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{sign: f"$_{digit}$" for digit, sign in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{sign: rf"\{sign}" for sign in "&%$#_{}"},
    # After the end of a row, a bracket or a star would be read as an argument.
    **{sign: f"{{{sign}}}" for sign in "[]*"},
    **{sign: rf"\texttt{{\char{ord(sign)}}}" for sign in '"^~'},
    **{"<": "$<$", ">": "$>$", "−": "$-$", "⁻": "$^-$", "°": r"$^\circ$", "…": r"\ldots{}"},
    **{"–": r"\textendash{}", "—": r"\textemdash{}"},
    **{"‘": "{`}", "`": "{`}", "’": "'", "“": "{``}", "”": "{''}"},
    **{"ß": r"\ss{}", "æ": r"\ae{}", "Æ": r"\AE{}", "œ": r"\oe{}", "Œ": r"\OE{}", "ı": r"\i{}"},
    **{"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}", "§": r"\S{}"},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327",
        "`'^~=u.\"rHvdc",
        strict=True,
    )
)


def escape_latex(text: str) -> str:
    """Escape a text. A character that LaTeX's own fonts lack becomes its code, such as [U+4E2D]."""
    one_line = " ".join(unicodedata.normalize("NFC", text).split())
    return _HYPHEN_BEFORE_ANOTHER.sub("-{}", "".join(map(_escape, one_line)))


def _escape(character: str) -> str:
    if character in _REPLACEMENTS:
        return _REPLACEMENTS[character]
    if character.isascii() and character.isprintable():
        return character
    decomposed = unicodedata.normalize("NFD", character)
    letter, accents = decomposed[0], decomposed[1:]
    if letter.isascii() and accents and all(accent in _ACCENTS for accent in accents):
        for accent in accents:
            letter = rf"\{_ACCENTS[accent]}{{{letter}}}"
        return letter
    return f"{{[}}U+{ord(character):04X}{{]}}"
