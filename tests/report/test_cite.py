"""`regbench cite`: the bibliography, and the paragraph on methods."""

import re
import subprocess
from importlib.resources import files

import pytest

import regbench
from regbench.core.records import Trial
from regbench.data.catalogue import shipped_catalogue
from regbench.papers import load_paper, paper_names
from regbench.report.citing.references import bibliography, references_for


def methods(**options):
    return " ".join(regbench.cite(**options, methods=True).split())


def keys(bibtex):
    return re.findall(r"^@\w+\{(\w+),", bibtex, re.M)


def trials(count):
    return {"trials": tuple(Trial({"depth": n}, 1.0, 0.1) for n in range(count))}


@pytest.fixture
def compiled(program, tmp_path):
    """Runs LaTeX and BibTeX, requires that BibTeX has no complaint, and gives its references."""

    def compiled(body, bibtex):
        (tmp_path / "refs.bib").write_text(bibtex, encoding="ascii")
        (tmp_path / "main.tex").write_text(
            f"\\documentclass{{article}}\\begin{{document}}\n{body}\n"
            "\\bibliographystyle{plain}\\bibliography{refs}\\end{document}\n",
            encoding="utf-8",
        )
        latex = [program("pdflatex"), "-interaction=nonstopmode", "-halt-on-error", "main.tex"]
        for command in (latex, [program("bibtex"), "main"], latex):
            done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
            assert done.returncode == 0, done.stdout[-2000:]
        assert "Warning--" not in (tmp_path / "main.blg").read_text()
        return (tmp_path / "main.bbl").read_text()

    return compiled


def test_every_entry_is_read_whole_and_compiles(compiled):
    source = (files("regbench.report.citing") / "references.bib").read_text(encoding="utf-8")
    assert [each.key for each in bibliography()] == keys(source)
    assert sum(len(each.fields) + 1 for each in bibliography()) == source.count(" = {")
    printed = compiled(r"\nocite{*}", "".join(each.bibtex() for each in bibliography()))
    assert printed.count(r"\bibitem") == len(set(keys(source))) == len(bibliography())


def test_the_papers_baselines_and_every_shipped_dataset_have_a_reference():
    models = {p.model_of(row) for p in map(load_paper, paper_names()) for row in p.rows}
    without = {name for name in models if not references_for(f"model:{name}")}
    assert without == {"anchor-moe-crossfit", "stack", "dnn"}  # Our own, and a textbook method.
    for name, entry in shipped_catalogue().items():
        (reference,) = references_for(f"dataset:{name}")
        assert entry.citation.startswith(reference.fields["author"].partition(",")[0])
        assert reference.fields.get("year", "") in entry.citation


def test_bibtex_covers_the_selection_and_needs_no_results(cli):
    printed = cli("cite --dataset boston,yacht --model catboost,linear --protocol holdout")
    assert set(keys(printed.out)) == {
        *("harrison1978hedonic", "gerritsma1981yacht", "prokhorenkova2018catboost"),
        *("hernandez2015probabilistic", "gal2016dropout"),
    }
    refused = cli("cite --dataset boston --model catboost --methods")
    assert (refused.status, refused.out) == (2, "")
    assert "has none" in refused.err


def test_the_paragraph_tells_each_way_of_tuning_apart(store):
    store("boston", "xgboost", 1, search="race", of_folds=trials(45))
    store("yacht", "xgboost", 1, of_folds=trials(45))
    store("boston", "dnn", 1, budget="lean", of_folds=trials(2))
    store("yacht", "dnn", 1, failed=[0])
    store("boston", "linear", 1, folds=range(0, 20, 4))
    store("yacht", "linear", 1, folds=3)
    for dataset in ("boston", "yacht"):
        store(dataset, "rf", 1, search="random:8", of_folds=trials(8))
    text = methods(model=["xgboost", "dnn", "linear", "rf"])
    for part in (
        "XGBoost (Chen and Guestrin, 2016)",
        "There is no result for DNN on yacht.",
        "We searched a grid for XGBoost on yacht (45 settings) and DNN (2 settings).",
        "on the validation rows, for XGBoost on boston (45 settings).",
        "first trial, for Random forest (8 settings).",
        "We searched no settings for Linear.",
        "may handicap a model, applied to DNN.",
        "only 5 of the 20 folds, one for each test set, for Linear on boston.",
        "only 3 of the 20 folds for Linear on yacht.",
        "with no refit",
    ):
        assert part in text


def test_seeds_sources_and_hardware_are_as_stored(store, reference):
    gpu = {"processor": "Other CPU", "device": "cuda", "gpu": "Test GPU", "torch": "2.9"}
    for seed in (0, 1):
        store("boston", "cgclr", 1, seed=seed, machine={"numpy": f"2.{seed}"})
        store("boston", "dnn", 1, seed=seed, to=reference, machine=gpu)
    text = methods(dataset="boston", model=["cgclr", "dnn"], seed=[0, 1])
    # Both of CG-CLR's rows read the same fits, which count once.
    seconds = regbench.export().drop_duplicates(["seed", "fold"]).cpu_seconds.sum()
    for part in (
        "from seeds 0 and 1, averaged within each fold",
        f"Our runs took {seconds:.0f} seconds of CPU time to tune and fit, on Test CPU.",
        "Their environment had numpy 2.0 or 2.1.",
        "The results for DNN are the reference results that ship with regbench",
        "on Other CPU. The folds that ran on a GPU (Test GPU)",
        "times are not comparable",
    ):
        assert part in text
    assert "not comparable" not in methods(dataset="boston", model="cgclr")


def test_a_users_own_file_and_model_are_described_and_compile(
    tmp_path, monkeypatch, cli, compiled, awkward
):
    monkeypatch.chdir(tmp_path)
    rows = "".join(f"{day},{day * 7 % 11},{day % 5 + day / 9:.2f}\n" for day in range(60))
    (tmp_path / "my_sales.csv").write_text(f"day,price,revenue\n{rows}")
    (tmp_path / "mine.py").write_text(
        "from sklearn.linear_model import Ridge\n\n"
        "class Mine(Ridge):\n    tuning_grid = {'alpha': [0.1, 1.0, 10.0]}\n"
    )
    selection = "--dataset my_sales.csv --target revenue --model mine.py:Mine,cart"
    assert cli(f"run {selection} --protocol time:day --jobs 1").status == 0
    written = cli(f"cite {selection} --methods --out methods.tex --label", awkward)
    assert "no reference for my_sales.csv" in written.err
    latex = (tmp_path / "methods.tex").read_text(encoding="utf-8")
    assert "Breiman" in compiled(latex, cli(f"cite {selection}").out)
    text = methods()
    for part in ("mine.py:Mine (3 settings)", "5 successive blocks of day", "no paired test"):
        assert part in text
    assert "Holm" not in text
