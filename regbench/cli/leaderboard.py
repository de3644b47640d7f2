"""`regbench leaderboard`."""

from regbench.cli.declare import Given, offers
from regbench.cli.output import FormatName, Out, emit, text_options
from regbench.request.options.commands import LeaderboardOptions

EXAMPLE = "--paper uci --with my_model.py:Neighbours --metric crps"


@offers(LeaderboardOptions, without=("group",))
def leaderboard(given: Given, format: FormatName = None, out: Out = None) -> None:
    from regbench.api import leaderboard as api

    emit(api.leaderboard(**text_options(given, format, out)), out)
