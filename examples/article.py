"""From a model to a two-column article, with a main table, an ablation and two figures.

python examples/article.py paper && cd paper && pdflatex article.tex
"""

import sys
from pathlib import Path

import regbench

OURS = f"{Path(__file__).with_name('student_t.py')}:StudentT"
DATASETS = ["boston", "yacht"]
ARTICLE = r"""\documentclass[twocolumn]{article}
\usepackage[textwidth=6.75in,columnsep=0.25in,vmargin=1in]{geometry}
\usepackage{lmodern,booktabs,graphicx}
\begin{document}
\section{Experiments}
We compare a Student-$t$ network with three baselines, on the same twenty splits.
\input{scores}
\input{ablation}
\begin{figure}\includegraphics{calibration}\caption{Calibration.}\end{figure}
\begin{figure}\includegraphics{cost}\caption{NLL against the cost of a fit.}\end{figure}
\end{document}
"""


def write_article(folder):
    folder.mkdir(parents=True, exist_ok=True)
    cells = {"dataset": DATASETS, "protocol": "holdout", "results": folder / "results"}
    main = {"model": [OURS, "gp", "distforest", "deep-ensemble"], "label": ["Ours"], **cells}
    ablation = {"model": [OURS, f"{OURS}(heavy=False)"], "label": ["Ours", r"$\nu=\infty$"]}
    regbench.run(model=main["model"] + ablation["model"][1:], reuse_reference=True, **cells)

    style = {"metric": ["rmse", "nll"], "combine": True, "published": False, "format": "latex"}
    tables = {
        "scores": regbench.table(rank=True, versus="Ours", caption="Test scores.", **main, **style),
        "ablation": regbench.table(
            caption=r"Without heavy tails.\label{tab:ablation}",
            raw_labels=True,
            **ablation | cells | style | {"metric": "nll"},
        ),
    }
    for name, text in {**tables, "article": ARTICLE}.items():
        (folder / f"{name}.tex").write_text(text, encoding="utf-8")
    regbench.plot("calibration", out=folder / "calibration.pdf", **main)
    regbench.plot("cost", metric="nll", out=folder / "cost.pdf", **main)


if __name__ == "__main__":
    write_article(Path(sys.argv[1]))
