"""The copies of a project's folders show all its files, and cost little however many there are."""

import os

from regbench.runner.folder_copies import FolderCopies


def test_large_folders_and_environments_are_linked_whole(tmp_path):
    project, place, fit = tmp_path / "project", tmp_path / "copies", tmp_path / "fit"
    names = [".venv/pyvenv.cfg", "data/notes.txt", *(f"data/images/{i}" for i in range(300))]
    for name in names:
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(name)
    (project / "data" / "loop").symlink_to(project)
    copies = FolderCopies(project, place)
    copies.refresh()
    fit.mkdir()
    assert copies.lay_out(fit)
    assert [(fit / name).read_text() for name in names] == names
    assert sum(len(folders + files) for _, folders, files in os.walk(place)) == 5
