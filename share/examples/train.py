"""A PyTorch training script for cairn to tune. The lines to add to your own are marked.

cairn new net.cairn -p lr=1e-4..0.3:log -p width=8..256:int --minimize loss --epochs 30
cairn run net.cairn --budget 200 -- python train.py --lr {lr} --width {width}
"""

import argparse
import os
from pathlib import Path

import torch
from torch import nn


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--lr", type=float, default=0.01)
    parser.add_argument("--width", type=int, default=64)
    args = parser.parse_args()

    torch.manual_seed(0)
    x = torch.randn(2560, 4)
    y = (x[:, :1] * x[:, 1:2]).sin() + 0.1 * torch.randn(2560, 1)
    model = nn.Sequential(nn.Linear(4, args.width), nn.GELU(), nn.Linear(args.width, 1))
    criterion = nn.MSELoss()
    optimizer = torch.optim.Adam(model.parameters(), lr=args.lr)

    # For cairn: go on from the checkpoint in the trial's own folder.
    checkpoint = Path(os.environ.get("CAIRN_DIR", ".")) / "checkpoint.pt"
    done = 0
    if checkpoint.exists():
        state = torch.load(checkpoint)
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        done = state["epoch"]

    # For cairn: stop after the epoch that it names.
    last = int(os.environ.get("CAIRN_TO_EPOCH", "30"))
    for epoch in range(done + 1, last + 1):
        torch.manual_seed(epoch)
        for batch in torch.randperm(2048).view(-1, 64):
            optimizer.zero_grad()
            criterion(model(x[batch]), y[batch]).backward()
            optimizer.step()
        with torch.no_grad():
            loss = criterion(model(x[2048:]), y[2048:])
        # For cairn: report the epoch.
        print(f"cairn: epoch={epoch} loss={float(loss)}")
        done = epoch

    # For cairn: save. Renaming means that an interruption never leaves half a checkpoint.
    state = {"model": model.state_dict(), "optimizer": optimizer.state_dict()}
    torch.save({**state, "epoch": done}, checkpoint.with_suffix(".new"))
    checkpoint.with_suffix(".new").replace(checkpoint)


if __name__ == "__main__":
    main()
