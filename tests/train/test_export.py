import json

import pytest
import torch
from safetensors import safe_open

from models.train.alpha import answers as alpha
from models.train.dabo import answers as dabo
from models.train.export import export, plain
from models.train.nn import weights
from models.train.nn.fit import Plan


def stored(name):
    return json.loads((weights.ROOT / "tests/models/answers" / f"{name}.json").read_text())


def assert_reproduces(case, answer):
    def compare(got, expected, where):
        if isinstance(expected, dict):
            assert got.keys() == expected.keys()
            for key in expected:
                compare(got[key], expected[key], f"{where}.{key}")
        else:
            got, expected = torch.tensor(got), torch.tensor(expected)
            torch.testing.assert_close(got, expected, atol=2e-4, rtol=2e-4, msg=lambda m: where + m)

    given = {name: torch.tensor(value) for name, value in case["input"].items()}
    compare(plain(answer(given)), case, "")


@pytest.mark.parametrize("case", stored("alpha-pfn"))
def test_shipped_pfns_give_the_stored_answers(shipped, case):
    assert_reproduces(case, lambda given: alpha.answer(shipped.alpha, shipped.base, given))


@pytest.mark.parametrize("case", stored("da-pfn"))
def test_shipped_surrogate_gives_the_stored_answers(shipped, case):
    assert_reproduces(case, lambda given: dabo.forecast_answer(shipped.surrogate, given))


def test_shipped_diffusion_gives_the_stored_answers(shipped):
    case = stored("curve-diffusion")
    assert_reproduces(case, lambda given: dabo.diffusion_answer(shipped.diffusion, given))


def test_exported_weights_tell_where_they_came_from(shipped, tmp_path):
    source, path = (weights.file_of(folder, "da-pfn") for folder in (weights.SHIPPED, tmp_path))
    history = weights.read(shipped.surrogate, source)
    run = weights.describe_run("surrogate", Plan(seconds=5, rate=0.1, batch=2, seed=7))
    weights.saver(shipped.surrogate, path, history, run)(40)
    export(tmp_path, tmp_path / "weights", tmp_path / "answers")

    assert [file.name for file in (tmp_path / "weights").iterdir()] == [path.name]
    with safe_open(tmp_path / "weights" / path.name, "pt") as file:
        *earlier, last = json.loads(file.metadata()["history"])
        assert file.get_tensor("decode.weight").dtype == torch.float16
    assert earlier == history != []
    assert (last["stage"], last["seed"], last["steps"]) == ("surrogate", 7, 40)


def test_export_refuses_pfns_whose_kernel_layers_differ(shipped, tmp_path):
    shipped.base.kernels.start.data += 1
    weights.write(shipped.base, weights.file_of(tmp_path, "base-pfn"), [])
    with pytest.raises(SystemExit, match="run the alpha stage"):
        export(tmp_path, tmp_path / "weights", tmp_path / "answers")


def test_weights_that_overflow_never_replace_good_ones(shipped, tmp_path):
    path = weights.file_of(tmp_path, "da-pfn")
    weights.write(shipped.surrogate, path, [], torch.float16)
    before = path.read_bytes()
    shipped.surrogate.decode.bias.data[0] = 1e6
    with pytest.raises(SystemExit, match=r"decode\.bias is not finite"):
        weights.write(shipped.surrogate, path, [], torch.float16)
    assert path.read_bytes() == before


def test_another_networks_file_is_refused_by_name(shipped):
    with pytest.raises(SystemExit, match=r"base-pfn\.safetensors is not a DaPfn"):
        weights.read(shipped.surrogate, weights.file_of(weights.SHIPPED, "base-pfn"))
