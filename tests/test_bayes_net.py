"""bayes_net: graphs and tables against bnlearn, posteriors against enumeration."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import mutual_info_score

import pyr_ch6 as pr
from pyr_ch6.algorithms.bayes import inference
from pyr_ch6.algorithms.bayes.discrete import Discrete
from pyr_ch6.algorithms.bayes.information import indexed, information
from tests.support.r import run_r
from tests.support.random_bayes import discrete_frame, mixed_frame

pytestmark = pytest.mark.filterwarnings("ignore::pyr_ch6.RWarning")


def shuffled(data, seed, gaps):
    """Rows unlike those of training, so that ties and empty cells are met."""
    rng = np.random.default_rng(seed)
    new = pd.DataFrame({name: data[name].array[rng.integers(len(data), size=40)] for name in data})
    return new.mask(rng.random(new.shape) < gaps)


def random_arcs(names, seed, share=0.45):
    rng = np.random.default_rng(seed)
    order = rng.permutation(names).tolist()
    return [(a, b) for k, a in enumerate(order) for b in order[k + 1 :] if rng.random() < share]


def enumerated(model, row, node):
    """Write out the whole joint distribution, and add up the cells that agree with the row."""
    names, operands = model.nodes, []
    for k, table in enumerate(model.network.tables):
        operands += [np.nan_to_num(table, nan=1 / len(table)), [k, *model.network.parents[k]]]
    joint = np.einsum(*operands, range(len(names)))
    total = np.zeros(joint.shape[names.index(node)])
    known = {k: list("dbca").index(row[name]) for k, name in enumerate(names) if name != node and pd.notna(row[name])}
    for cell in np.ndindex(joint.shape):
        if all(cell[k] == level for k, level in known.items()):
            total[cell[names.index(node)]] += joint[cell]
    return total / total.sum() if total.any() else None


@pytest.mark.recorded
@pytest.mark.parametrize(("graph", "method"), [("tan", "mle"), ("tan", "bayes"), ("naive", "mle"), ("hc", "bayes")])
def test_numbers_are_cut_and_fitted_as_in_r(iris, graph, method):
    new = iris.iloc[1::2].copy()
    new.iloc[::5, 2] = np.nan
    report = pr.crosscheck("Species ~ .", iris.iloc[::2], "bayes_net", graph=graph, method=method, newdata=new)
    assert report.agrees, report.first_difference()


@pytest.mark.r
@pytest.mark.parametrize("seed", range(40))
def test_random_networks_agree_with_r(seed):
    data = discrete_frame(seed, [12, 40, 300, 1500][seed % 4], 3 + seed % 6, gaps=0.05 * (seed % 3 == 2))
    if seed % 7 == 0:
        data = mixed_frame(seed, 200).dropna(subset="y")
    settings = [
        {"graph": "tan"},
        {"graph": "hc"},
        {"graph": "naive"},
        {"graph": "tan", "root": data.columns.drop("y")[-1]},
        {"graph": "hc", "maxp": 1},
    ][seed % 5]
    if seed % 9 == 8:
        settings = {"graph": random_arcs(data.columns, seed)}
    if seed // 2 % 2:
        settings |= {"method": "bayes", "iss": 1 + seed % 3}
    new, na_action = shuffled(data, seed, 0.25 * (seed % 2)), "omit" if seed % 7 and seed % 2 else "pass"
    report = pr.crosscheck("y ~ .", data, "bayes_net", newdata=new, na_action=na_action, **settings)
    assert report.agrees, report.first_difference()


@pytest.mark.r
@pytest.mark.parametrize(("name", "response"), [("learning.test", "E"), ("insurance", "Accident"), ("alarm", "HR")])
def test_bnlearn_called_directly_gives_the_same(name, response):
    data = pr.data(name, "bnlearn").iloc[:3000]
    theirs = run_r(
        """library(bnlearn); climbed <- hc(data); tree <- tree.bayes(data, response)
        predicted <- predict(bn.fit(tree, data, method = "bayes"), data, prob = TRUE)
        list(hc = modelstring(climbed), score = score(climbed, data), tan = modelstring(tree),
             shares = t(unname(attr(predicted, "prob"))))""",
        {"data": data},
        response=response,
    )
    climbed, tree = (
        pr.bayes_net(f"{response} ~ .", data, graph="hc"),
        pr.bayes_net(f"{response} ~ .", data, method="bayes"),
    )
    assert [climbed.modelstring, tree.modelstring] == theirs["hc"] + theirs["tan"]
    assert climbed.score == pytest.approx(theirs["score"][0], rel=1e-12)
    np.testing.assert_allclose(tree.predict_proba(data), theirs["shares"], rtol=0, atol=1e-12)


@pytest.mark.r
@pytest.mark.parametrize("breaks", [3, 5])
def test_the_intervals_are_those_of_bnlearns_discretize(iris, breaks):
    code = "data.matrix(bnlearn::discretize(iris[1:4], 'quantile', breaks)) - 1"
    cuts = pr.bayes_net("Species ~ .", iris, breaks=breaks).cuts
    ours = np.column_stack([np.searchsorted(own, iris[name]) for name, own in cuts.items()])
    np.testing.assert_array_equal(ours, run_r(code, breaks=breaks))


@pytest.mark.parametrize("splitting", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_posteriors_equal_enumeration_whatever_is_missing(seed, splitting, monkeypatch):
    if splitting:
        monkeypatch.setattr(inference, "_SMALL_TABLE", 4)
        monkeypatch.setattr(inference, "_WORTH_SPLITTING", 0)
    data = discrete_frame(seed, 400, 6)
    graph = ["tan", "hc"][seed] if seed < 2 else random_arcs(data.columns, seed)
    model = pr.bayes_net("y ~ .", data, graph=graph, method=["mle", "bayes"][seed % 2])
    new = shuffled(data, seed, 0.4).iloc[:20]
    shares, n_possible = model.predict_proba(new).to_numpy(), 0
    for (_, row), found in zip(new.iterrows(), shares, strict=True):
        if (expected := enumerated(model, row, "y")) is not None:
            np.testing.assert_allclose(found, expected, rtol=0, atol=1e-12)
            n_possible += 1
    assert n_possible > 10
    np.testing.assert_allclose(shares.sum(axis=1), 1)
    np.testing.assert_allclose(np.vstack([model.predict_proba(new.iloc[[k]]) for k in range(20)]), shares, atol=1e-10)


@pytest.mark.parametrize("seed", range(4))
def test_any_node_can_be_queried(seed):
    data = discrete_frame(seed, 300)
    model = pr.bayes_net("y ~ .", data, graph=random_arcs(data.columns, seed), method="bayes")
    for node, (_, row) in zip(model.nodes, shuffled(data, seed, 0.4).iterrows(), strict=False):
        found = model.query(node, row.drop(node).dropna().to_dict())
        np.testing.assert_allclose(found, enumerated(model, row, node), atol=1e-12)


def test_a_row_that_rules_out_every_class_gets_the_limit_of_smoothing():
    data = pd.DataFrame({"y": list("ppqq"), "a": list("uuvv"), "b": list("uuvv"), "c": list("uuvv")})
    data["y"] = pd.Categorical(data["y"], ["empty", "p", "q"])
    new = pd.DataFrame({"a": ["u"], "b": ["v"], "c": ["v"]})
    assert pr.bayes_net("y ~ .", data, graph="naive").predict_proba(new).iloc[0].tolist() == [0, 0, 1]


def test_thousands_of_children_of_a_missing_node_do_not_underflow():
    rng = np.random.default_rng(0)
    y = rng.random(200) < 0.5
    hub = y ^ (rng.random(200) < 0.1)
    data = pd.DataFrame(hub[:, np.newaxis] ^ (rng.random((200, 1500)) < 0.3)).add_prefix("x").assign(hub=hub, y=y)
    model = pr.bayes_net("y ~ .", data, graph=[("y", "hub"), *(("hub", f"x{k}") for k in range(1500))])
    np.testing.assert_allclose(model.predict_proba(data.assign(hub=None)), model.predict_proba(data), atol=1e-9)


@pytest.mark.parametrize(
    ("values", "cuts"),
    [([0, 0, 0, 0, 0, 1], [0]), ([7] * 6, [7]), ([1, 2, 3] + [9] * 9, [3]), ([-np.inf, 1, 2, 3, 4, np.inf], [2, 3])],
)
def test_awkward_numbers_get_sound_intervals(values, cuts):
    model = pr.bayes_net(x=np.array(values, dtype=float), y=np.arange(len(values)) % 2)
    assert model.cuts["V1"].tolist() == cuts
    assert model.predict_proba(np.array([[-1e300], [1e300]])).sum() == pytest.approx(2)


def test_the_parts_of_a_network(iris):
    model = pr.bayes_net("Species ~ .", iris)
    for graph in (model.arcs, model.modelstring):
        pd.testing.assert_frame_equal(
            pr.bayes_net("Species ~ .", iris, graph=graph).predict_proba(), model.predict_proba()
        )
    assert model.table("Sepal.Length").loc["setosa", "[-Inf,5.4]"] == (iris["Sepal.Length"][:50] <= 5.4).mean()
    assert model.table("Sepal.Width").index.names == ["Species", "Sepal.Length"]
    totals = model.tidy().dropna().groupby(["node", "given"])["probability"].sum()
    np.testing.assert_allclose(totals, 1)
    assert model.query("Species", {"Petal.Length": 1.4})["setosa"] == 1
    assert model.modelstring in model.summary()
    texts = [text.get_text() for text in model.plot().texts]
    assert (sorted(filter(None, texts)), texts.count("")) == (sorted(iris.columns), len(model.arcs))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"graph": "TAN"}, "Did you mean 'tan'"),
        ({"graph": "[Species][Sepal.Lenght|Species]"}, "Did you mean 'Sepal.Length'"),
        ({"graph": "[Species|Petal.Width][Petal.Width|Species]"}, "cycle .*Species -> Petal.Width"),
        ({"graph": [("Species",)]}, "pair of names"),
        ({"root": "Species"}, "not a predictor"),
        ({"maxp": 2}, "only with graph='hc'"),
        ({"iss": 5}, "only with method='bayes'"),
        ({"breaks": 1}, "breaks must be"),
    ],
)
def test_bad_settings_are_named(iris, settings, message):
    with pytest.raises(pr.SettingError, match=message):
        pr.bayes_net("Species ~ .", iris, **settings)


def test_tables_past_the_limit_are_refused():
    names = [f"id {k}" for k in range(4000)]
    data = pd.DataFrame({"a": names, "b": names[::-1], "y": [True, False] * 2000})
    with pytest.raises(pr.InputError, match=r"'y', 'a', 'b' would have 32,000,000 cells"):
        pr.bayes_net("y ~ .", data)
    assert pr.bayes_net("y ~ .", data, graph="hc").arcs == []


def test_a_row_with_too_many_connected_gaps_is_refused():
    causes = [f"c{k}" for k in range(26)]
    pairs = [(a, b) for k, a in enumerate(["y", *causes]) for b in causes[k:]]
    names = ["y", *causes, *(a + b for a, b in pairs)]
    data = pd.DataFrame(np.random.default_rng(0).random((20, len(names))) < 0.5, columns=names)
    model = pr.bayes_net("y ~ .", data, graph=[(parent, a + b) for a, b in pairs for parent in (a, b)])
    with pytest.raises(pr.InputError, match=r"Row 0 .* lacks so many connected values"):
        model.predict(data.iloc[:1].assign(**dict.fromkeys(causes)))


def test_tables_beyond_memory_are_refused_before_counting(monkeypatch):
    monkeypatch.setattr("pyr_ch6.runtime.memory.memory_limit", lambda: 1e9)
    codes = np.arange(4000)
    frame = pd.DataFrame({f"x{k}": pd.Categorical(codes % 2000) for k in range(20)}).assign(y=codes % 2 == 0)
    with pytest.raises(pr.InputError, match=r"The tables and their logarithms would take 2\.4 GB"):
        pr.bayes_net("y ~ .", frame)


@pytest.mark.parametrize("sizes", [(2, 2, 3, 2, 2), (3, 16, 17, 40, 5), (9, 9, 2, 2, 2)])
def test_information_is_the_same_by_bits_and_by_rows(sizes):
    rng = np.random.default_rng(0)
    codes = np.array([rng.integers(-1, size, 333) for size in (*sizes, 2, 3, 4)], dtype=np.int32)
    index, others = indexed(Discrete(codes, np.array([*sizes, 2, 3, 4]))), np.arange(2, 8)

    def by_definition(other):
        parts = [
            codes[[1, other]][:, (codes[0] == level) & (codes[[1, other]] >= 0).all(axis=0)]
            for level in range(sizes[0])
        ]
        return sum(part.shape[1] * mutual_info_score(*part) for part in parts)

    found = information(index, 1, others, [0])
    np.testing.assert_allclose(found, list(map(by_definition, others)), rtol=1e-11)
    np.testing.assert_array_equal(found, information(index._replace(firsts=np.full(8, -1)), 1, others, [0]))
