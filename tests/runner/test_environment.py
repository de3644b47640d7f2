"""What a fold records of its processor."""

import platform

import pytest

from regbench.runner import environment

X86 = "processor\t: 0\ncpu family\t: 26\nmodel\t\t: 2\nmodel name\t: AMD EPYC\n\nprocessor\t: 1\n"
ARM = "processor\t: 0\nCPU part\t: 0xd0c\n"


@pytest.mark.parametrize(
    ("cpuinfo", "processor", "generation"),
    [(X86, "AMD EPYC", "family 26, model 2"), (ARM, "a name", None), (None, "a name", None)],
)
def test_the_generation_is_recorded_where_linux_tells_it(
    tmp_path, monkeypatch, cpuinfo, processor, generation
):
    if cpuinfo:
        (tmp_path / "cpuinfo").write_text(cpuinfo)
    monkeypatch.setattr(environment, "_CPUINFO", tmp_path / "cpuinfo")
    monkeypatch.setattr(platform, "processor", lambda: "a name")
    facts = environment.environment.__wrapped__("cpu", ())
    assert (facts["processor"], facts.get("generation")) == (processor, generation)
