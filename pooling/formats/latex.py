"""Tables as LaTeX, with booktabs and longtable."""

from collections.abc import Sequence

ONE_PAGE = 30  # Rows.
_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    # After the \\ that ends a row, [ and * would be read as its options.
    | {character: f"{{{character}}}" for character in "[]*`"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': "''"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
)
_PDFLATEX_KNOWS = set("ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿŒœČčŠšŽžŘřĚěŁł¡¿–—‘’“”…")


def escape(text: str) -> str:
    return "".join(filter(str.isprintable, " ".join(text.split()))).translate(_ESCAPES).replace("--", "-{}-")


def table(headers: Sequence[str], rows: Sequence[Sequence[str]], numeric: Sequence[bool]) -> str:
    def line(cells: Sequence[str], is_number: Sequence[bool]) -> str:
        signed = (
            f"$-${cell[1:]}" if number and cell[:1] == "-" and cell != "-" else escape(cell)
            for cell, number in zip(cells, is_number, strict=True)
        )
        return " & ".join(signed) + r" \\"

    kind = "tabular" if len(rows) <= ONE_PAGE else "longtable"
    lines = [
        rf"\begin{{{kind}}}{{{''.join('r' if number else 'l' for number in numeric)}}}",
        r"\toprule",
        line(headers, [False] * len(headers)),
        r"\midrule" + (r"\endhead" if kind == "longtable" else ""),
        *(line(row, numeric) for row in rows),
        r"\bottomrule",
        rf"\end{{{kind}}}",
    ]
    return "\n".join(lines) + "\n"


def noted(code: str, notes: Sequence[str]) -> str:
    """With the notes under it."""
    return code + "".join(f"\\par{{\\footnotesize {escape(note)}}}\n" for note in notes)


def document(sections: Sequence[tuple[str, str]]) -> str:
    """A whole file, from titles and their LaTeX. XeLaTeX and LuaLaTeX get all text as it is."""
    body = "".join(f"\\section*{{{escape(title)}}}\n{content}\n" for title, content in sections)
    # pdfLaTeX stops at a character that it has no font for, so there it shows the character's number.
    foreign = sorted(ord(character) for character in set(body) - _PDFLATEX_KNOWS if not character.isascii())
    lines = [
        r"\documentclass{article}",
        r"\usepackage[a4paper,landscape,margin=15mm]{geometry}",
        r"\usepackage{booktabs,longtable,iftex}",
        r"\ifPDFTeX",
        *(rf"\DeclareUnicodeCharacter{{{code:04X}}}{{(U+{code:04X})}}" for code in foreign),
        r"\fi",
        r"\setlength{\parindent}{0pt}\setlength{\LTleft}{0pt}",
        r"\begin{document}\footnotesize",
        body + r"\end{document}",
    ]
    return "\n".join(lines) + "\n"
