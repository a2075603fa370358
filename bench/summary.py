"""Sums up the steps of rebuild.py: the best, the median and the worst of its switch changes."""

import statistics

from timing import Cost, median_cost, print_header, print_row

Times = dict[str, Cost]  # By the name of the tool.


def share(times: Times, rival: str) -> Cost:
    """kflags's cost, as a part of the rival's."""
    return Cost(times["kflags"].wall / times[rival].wall, times["kflags"].cpu / times[rival].cpu)


def print_share(step: str, rival: str, part: Cost) -> None:
    print_row([step, rival, f"{part.wall:.2f}", f"{part.cpu:.2f}"])


def summarise(results: dict[str, Times], flips: list[str]) -> dict[str, Times]:
    """Prints kflags's share of each rival's time, and returns the times of the steps it names."""
    print("\nkflags's time, divided by its rival's\n")
    print_header(["Step", "Rival", "Wall", "CPU"])
    summary = {step: results[step] for step in ["Cold", "Nothing changed"]}
    for step, times in summary.items():
        print_share(step, "Ninja", share(times, "Ninja"))
    if not flips:
        return summary

    tools = list(results[flips[0]])
    rival = min(tools[1:], key=lambda tool: statistics.median(results[f][tool].wall for f in flips))
    shares = {flip: share(results[flip], rival) for flip in flips}
    best, worst = min(flips, key=shares.__getitem__), max(flips, key=shares.__getitem__)
    medians = {tool: median_cost([results[flip][tool] for flip in flips]) for tool in tools}
    for step, times, part in [
        (f"The best change, {best}", results[best], shares[best]),
        (f"The median of {len(flips)} changes", medians, share(medians, rival)),
        (f"The worst change, {worst}", results[worst], shares[worst]),
    ]:
        summary[step] = times
        print_share(step, rival, part)
    print_share("The median of each change's own ratio", rival, median_cost(list(shares.values())))
    return summary
