"""`run` with no model, and the commands that then need no arguments."""


def test_two_commands_give_a_table_that_says_the_baselines_are_untuned(cli, table):
    table(rows=120)
    ran = cli("run --dataset d.csv --target y --drop after --protocol kfold:2 --jobs 1")
    assert "five baselines run untuned" in ran.err
    for command in "table", "leaderboard", "compare":
        text = " ".join(cli(command).out.split())
        assert "Not tuned, but run at their default settings" in text
        assert "random search" not in text
        for model in "mean", "linear", "lightgbm", "catboost":
            assert model in text.lower()
