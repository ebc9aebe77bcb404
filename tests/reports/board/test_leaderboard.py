"""A board in each format."""

import csv
import io
import shutil
import subprocess
from pathlib import Path

import pytest

import rteframe
from tests.reports.made import imported, rows
from tests.support import write

HOSTILE = "<script>window.hit=1</script> a|b *c* _d_ 5% $x$ & #1 {y} ~^\\ [bold] \x1b[31m"


def test_latex_has_the_best_in_bold_states_the_test_and_fits_the_page():
    for count in range(30, 38):
        imported("a_1 & 5% <b> #{x}~^\\ [y]", rows(count), [0])
        imported("coverage+unmatched-names+unmatched-numbers/lemma/logistic:c=3", rows(count), range(20))
    tables = [rteframe.leaderboard(by="data"), rteframe.leaderboard(metric="mcc")]
    text = "\\clearpage\n".join(each.render("latex") for each in tables)
    assert r"\textbf{0.967}" in text
    assert "0.333$^{*}$" in text
    assert "exact McNemar test" in text
    if not shutil.which("pdflatex"):
        pytest.skip("there is no pdflatex on the PATH")
    write(
        "paper.tex", f"\\documentclass{{article}}\\usepackage{{booktabs}}\\begin{{document}}\n{text}\\end{{document}}"
    )
    log = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, text=True, check=True).stdout
    assert "Overfull \\hbox" not in log


def test_markup_formats_escape_their_special_characters(cli):
    cli("run", "--name", HOSTILE)
    markdown, latex, table = (cli("leaderboard", "--format", format).out for format in ("markdown", "latex", "table"))
    assert (
        r"&lt;script&gt;window.hit=1&lt;/script&gt; a\|b \*c\* \_d\_ 5% \$x\$ &amp; #1 {y} \~^\\ \[bold\] \\x1b\[31m"
        in markdown
    )
    assert (
        r"a\textbar{}b {*}c{*} \_d\_ 5\% \$x\$ \& \#1 \{y\} "
        r"\textasciitilde{}\textasciicircum{}\textbackslash{} {[}bold]" in latex
    )
    assert r"\toprule" in latex
    assert "[bold]" in table
    assert "\x1b" not in markdown + latex + table


def test_a_name_that_is_a_formula_stays_text_in_csv(cli):
    cli("run", "--name", "=SUM(A1)")
    assert next(csv.DictReader(io.StringIO(cli("leaderboard", "--format", "csv").out)))["name"] == "'=SUM(A1)"


@pytest.mark.parametrize(("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")])
def test_curves_are_saved_whatever_the_name(cli, suffix, start):
    cli("run", "--name", "_$\\broken{$")
    cli("leaderboard", "--plot", f"curves.{suffix}")
    assert Path(f"curves.{suffix}").read_bytes().startswith(start)


def test_csv_has_the_system_then_all_its_metrics_together_and_then_its_provenance():
    imported("r", rows(40), range(6))
    board = rteframe.leaderboard()
    metrics = list(board.to_json()[0]["metrics"])
    assert "mcc" in metrics
    assert board.render("csv").splitlines()[0].split(",") == [
        *("data", "protocol", "rank", "name", "train", "train_pairs", "seed"),
        *metrics,
        *("low", "high", "p_value", "significant", "seconds", "id", "table", "source"),
    ]
