from made_up_results import *  # noqa: F403
