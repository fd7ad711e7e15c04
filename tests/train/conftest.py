import pytest
import torch

from models.train.export import Networks
from models.train.nn.weights import SHIPPED


@pytest.fixture(autouse=True)
def seeded():
    torch.manual_seed(0)


@pytest.fixture
def shipped():
    """Trained networks: new ones start with silent layers, through which nothing could leak."""
    return Networks(SHIPPED)
