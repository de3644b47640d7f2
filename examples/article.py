"""From a model to a whole experiments section.

It compares the model with nine shipped baselines on nine datasets in three metrics. Three of the
baselines also have a bagged row. It adds an ablation, a learning curve, a sensitivity plot, the
methods paragraph and the bibliography.

python examples/article.py paper && cd paper
pdflatex one-column && bibtex one-column && pdflatex one-column && pdflatex one-column
"""

import sys
from pathlib import Path

import regbench

OURS = f"{Path(__file__).with_name('random_features.py')}:RandomFeatures"
BASELINES = [
    *("catboost", "xgboost", "rf", "ngboost", "gp"),
    *("deep-ensemble", "mc-dropout", "distforest", "quantile-forest"),
]

SECTION = r"""\section{Experiments}
\input{methods}
\input{scores}
\input{ablation}
\begin{figure}\centering\includegraphics{learning}\caption{A learning curve.}\end{figure}
\begin{figure}\centering\includegraphics{sensitivity}\caption{Sensitivity.}\end{figure}
\clearpage
\bibliographystyle{plainnat}
\bibliography{references}
"""
PAGE = r"""\documentclass[%s]{article}
\usepackage[%s,textheight=9in]{geometry}
\usepackage{lmodern,booktabs,graphicx,natbib}
\setlength{\emergencystretch}{3em}
\begin{document}
\input{experiments}
\end{document}
"""
MANUSCRIPT = {"published": False, "combine": True, "format": "latex"}


def main_results(results):
    """Only our model is fitted: the baselines come from the results that ship with regbench."""
    cells = {"paper": "uci", "with_model": OURS, "results": results}
    regbench.run(**cells)
    rows = {"model": BASELINES, "label": "Ours", "metric": ["rmse", "nll", "crps"], **cells}
    return {
        "scores.tex": regbench.table(rank=True, caption="Test scores.", **rows, **MANUSCRIPT),
        "methods.tex": regbench.cite(methods=True, format="latex", **rows),
        "references.bib": regbench.cite(**rows),
    }


def ablation(cells):
    models = [OURS, f"{OURS}(linear=False)"]
    regbench.run(model=models, **cells)
    rows = {"model": models, "label": ["Ours", "Without linear terms"], "metric": ["rmse", "nll"]}
    table = regbench.table(versus="Ours", caption="An ablation.", **rows, **cells, **MANUSCRIPT)
    return {"ablation.tex": table}


def draw_curves(folder, cells):
    learning = {"model": [OURS, "linear"], "train_fraction": [0.25, 0.5, 1], **cells}
    regbench.run(**learning)
    regbench.plot("curve", label="Ours", out=folder / "learning.pdf", **learning)

    regbench.run(model=[f"{OURS}(features={count})" for count in (8, 32, 128)], **cells)
    rows = {"model": [OURS, "linear"], "label": "Ours", **cells}
    regbench.plot("curve", over="features", out=folder / "sensitivity.pdf", **rows)


def write_article(folder):
    folder.mkdir(parents=True, exist_ok=True)
    on_concrete = {"dataset": "concrete", "protocol": "holdout", "results": folder / "results"}
    files = {
        **main_results(folder / "results"),
        **ablation(on_concrete),
        "experiments.tex": SECTION,
        "one-column.tex": PAGE % ("onecolumn", "textwidth=5.5in"),
        "two-columns.tex": PAGE % ("twocolumn", "textwidth=6.75in,columnsep=0.25in"),
    }
    draw_curves(folder, on_concrete)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


if __name__ == "__main__":
    write_article(Path(sys.argv[1]))
