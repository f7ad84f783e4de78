"""The study's defaults, on the tables that students really bring."""

import re

import numpy as np
import pandas as pd
import pytest

import teachkit as tk

pytestmark = pytest.mark.filterwarnings("error")
START = pd.Timestamp("2022-03-01")


def found(study):
    return {finding.kind: finding for finding in study.findings}


def line(rng, n=300):
    x = rng.normal(size=n)
    return pd.DataFrame({"x": x, "y": 3 * x + rng.normal(0, 0.75, n)})


def burst(rng, n, late):
    """Most replies come within three days, and the rest over two years."""
    days = np.r_[rng.uniform(0, 3, n - late), rng.uniform(3, 730, late)]
    return START + pd.to_timedelta(np.sort(days), "D").round("s")


IRRELEVANT = {
    "normal": lambda rng, n: rng.normal(size=n),
    "Cauchy": lambda rng, n: rng.standard_cauchy(n) ** 3,
    "growing": lambda rng, n: np.exp(np.arange(n) / 10),
    "nearly constant": lambda rng, n: np.where(rng.random(n) < 0.02, 10 ** rng.uniform(0, 6, n), 0),
    "mostly empty": lambda rng, n: np.where(rng.random(n) < 0.03, rng.lognormal(0, 3, n), np.nan),
    "coded gaps": lambda rng, n: np.where(rng.random(n) < 0.1, -999, rng.random(n)),
    "flag": lambda rng, n: rng.random(n) < 0.1,
    "labels": lambda rng, n: rng.choice([*"abcde", None], n),
    "many labels": lambda rng, n: rng.zipf(1.3, n).astype(str).astype(object) + "th",
    "names": lambda rng, n: [f"person {i}" for i in range(n)],
    "dates": lambda rng, n: START + pd.to_timedelta(rng.integers(10**5, size=n), "h"),
    "sorted dates": lambda rng, n: pd.date_range(START, periods=n),
    "durations": lambda rng, n: pd.to_timedelta(rng.lognormal(5, 3, n).round(), "s"),
    **{f"{k} late": lambda rng, n, k=k: burst(rng, n, k) for k in (20, 60, 62, 75, 100)},
    "shuffled burst": lambda rng, n: rng.permutation(burst(rng, n, 4)),
}


def harm(kind, seeds, time=None, classes=False):
    """The test loss with an irrelevant column, over that without it."""
    rng = np.random.default_rng([*seeds, *kind.encode()])
    table = line(rng).assign(extra=IRRELEVANT[kind](rng, 300))
    table["y"] = table["y"] + rng.normal(0, 2, 300) > 0 if classes else table["y"]
    with_it, without = (tk.study(table, "y", time=time, drop=d) for d in ([], ["extra"]))
    return with_it.test_score() / without.test_score()


@pytest.mark.parametrize("kind", IRRELEVANT)
def test_an_irrelevant_column_never_makes_the_score_much_worse(kind):
    assert max(harm(kind, [0]), harm(kind, [1], time=True), harm(kind, [2], classes=True)) < 1.5


@pytest.mark.parametrize(("kind", "seed"), [("growing", 108), ("20 late", 103), ("62 late", 108)])
def test_a_drifting_column_that_fits_the_past_by_chance(kind, seed):
    assert harm(kind, [seed, 1], time=True) < 1.5


@pytest.mark.parametrize(("kind", "seed"), [("mostly empty", 7024), ("nearly constant", 7065)])
def test_a_handful_of_values_that_part_the_classes_by_chance(kind, seed):
    assert harm(kind, [seed, 2], classes=True) < 1.5


def test_a_few_values_with_a_clear_link_are_still_used():
    rng = np.random.default_rng(0)
    bonus = np.where(np.arange(300) % 15 == 0, rng.uniform(0, 100, 300), np.nan)
    table = line(rng).assign(bonus=bonus, y=lambda t: t["y"] + np.nan_to_num(bonus))
    assert tk.study(table, "y").test_score() < 1.5


def test_a_true_trend_or_a_true_long_tail_is_still_followed():
    rng = np.random.default_rng(0)
    table = line(rng).assign(day=pd.date_range(START, periods=300))
    assert tk.study(table.assign(y=table["y"] + table.index / 10), "y").test_score() < 1
    size = np.r_[rng.lognormal(0, 1, 299), 1000]
    assert tk.study(table.assign(size=size, y=table["y"] + size), "y").test_score() < 20


def years(rng, kind, n=200, k=16):
    t, level = np.arange(k), rng.normal(50, 30, (n, 1))
    values = {
        "trend": level + rng.normal(0, 0.3, (n, 1)) * t,
        "curve": level + rng.normal(0, 1, (n, 1)) * t + rng.normal(0, 0.1, (n, 1)) * t**2,
        "growth": rng.lognormal(8, 2, (n, 1)) * rng.normal(1.02, 0.005, (n, 1)) ** t,
        "common growth": np.abs(level) * 1.02**t,
        "walk": level + rng.normal(0, 0.05, (n, k)).cumsum(axis=1),
        "vast": level * 1e7 + rng.normal(0, 10, (n, k)).cumsum(axis=1),
    }[kind]
    return pd.DataFrame(values.round(1), columns=[str(2000 + i) for i in t])


@pytest.mark.parametrize("kind", ["trend", "curve", "growth", "common growth", "walk", "vast"])
@pytest.mark.parametrize("k", [4, 16])
def test_a_smooth_series_is_no_leak(kind, k):
    rng = np.random.default_rng(k)
    table = years(rng, kind, k=k).assign(region=rng.choice([*"nesw"], 200))
    study = tk.study(table, table.columns[k - 1])
    assert len(study.features) == k
    score = study.test_score()
    assert score < 1e-3 * score.baseline


def test_a_copy_among_a_series_is_left_out_and_reported_once():
    table = years(np.random.default_rng(0), "trend").assign(copy=lambda t: 12 * t["2015"])
    study = tk.study(table, "2015")
    assert set(table) - set(study.features) == {"2015", "copy"}
    named = [name for f in study.findings if f.kind == "leak" for name in f.columns]
    assert len(named) == len(set(named))


@pytest.mark.parametrize(
    "formula",
    [
        lambda t: (t["a"] * t["b"]).round(2),
        lambda t: (t["a"] / (t["b"] / 100) ** 2).round(1),
        lambda t: (0.3 * t["a"] + 0.7 * t["b"]).round(1),
        lambda t: t["a"] - t["b"],
    ],
)
def test_a_target_that_was_computed_and_then_rounded_is_a_leak(formula):
    table = pd.DataFrame(np.random.default_rng(0).uniform(50, 200, (200, 3)), columns=[*"abc"])
    assert tk.study(table.round(2).assign(y=formula), "y").features == ["c"]


def test_classes_that_lie_far_apart_are_no_certain_leak():
    table = line(np.random.default_rng(0)).assign(y=[0, 1] * 150)
    study = tk.study(table.assign(length=table["x"] + 20 * table["y"]), "y")
    assert "length" in study.features and "length" in found(study)["leak"].columns


@pytest.mark.parametrize(
    ("code", "share"), [(-200, 0.18), (-9, 0.05), (99, 0.02), (999.9, 0.1), (-9999, 0.004)]
)
def test_a_code_in_the_target_stops_the_study(code, share):
    table = line(np.random.default_rng(0)).assign(y=lambda t: 2 + t["y"] / 10)
    table.loc[: int(300 * share), "y"] = code
    with pytest.raises(ValueError, match=rf"missing=\[{code}\].*keep=\['y'\]"):
        tk.study(table, "y")
    assert tk.study(table, "y", missing=[code]).test_score() < 0.01
    assert len(tk.study(table, "y", keep="y").parts.development) == 240


def test_several_codes_and_a_code_beside_true_negatives():
    table = line(np.random.default_rng(0))
    for y, codes in [(table["y"], [-99, -98]), (5 * table["y"], [-200])]:
        with pytest.raises(ValueError, match=re.escape(f"missing={codes}")):
            tk.study(table.assign(y=y.mask(table.index < 40, np.resize(codes, 300))), "y")


def test_zeros_and_capped_amounts_are_no_codes():
    table = line(np.random.default_rng(0))
    for y in [(table["y"] + 500).where(table["x"] > 0, 0), table["y"].clip(-3, 3)]:
        assert "missing codes" not in found(tk.study(table.assign(y=y, z=y[::-1].to_numpy()), "y"))


def test_a_code_in_a_feature_costs_no_more_than_a_gap():
    table = line(np.random.default_rng(0))
    table.loc[::10, "x"] = -200
    study = tk.study(table, "y")
    assert "missing=[-200]" in found(study)["missing codes"].message
    assert study.test_score() == pytest.approx(tk.study(table, "y", missing=-200).test_score())


def test_gaps_that_mark_a_rare_class():
    rng = np.random.default_rng(0)
    table = line(rng, 1000).assign(y=rng.random(1000) < 0.07)
    table["even"] = table["x"].mask(rng.random(1000) < 0.3)
    table["x"] = table["x"].mask(rng.random(1000) < np.where(table["y"], 0.45, 0.03))
    assert found(tk.study(table, "y"))["missing values"].columns == ("x",)


@pytest.mark.parametrize("name", ["year", "Jahr"])
@pytest.mark.parametrize("spell", [int, "{}/21".format, lambda year: pd.Timestamp(year, 1, 1)])
def test_rows_sorted_by_a_few_years(name, spell):
    table = line(np.random.default_rng(0))
    table[name] = [spell(2016 + i // 60) for i in range(300)]
    assert found(tk.study(table, "y"))["time order"].columns == (name,)


def test_duplicates_say_what_was_compared():
    table = pd.concat([line(np.random.default_rng(0), 100)] * 2)
    study = tk.study(table.assign(name=[f"person {i}" for i in range(200)]), "y")
    assert "in every column but 'name'" in found(study)["duplicates"].message


def test_a_mostly_empty_target_is_named():
    table = line(np.random.default_rng(0)).assign(remarks=["late"] * 3 + [None] * 297)
    with pytest.raises(ValueError, match="'remarks' has a value in 3 of 300 rows.*another target"):
        tk.explore.your_data(table)
