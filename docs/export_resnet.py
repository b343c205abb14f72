"""Export a pretrained ResNet to ONNX: as a feature, or with a linear head fitted on your images.

pip install torch transformers onnx pillow scikit-learn
python docs/export_resnet.py microsoft/resnet-50 net.onnx [TRAINING_FOLDER]
"""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import torch
from PIL import Image
from sklearn.linear_model import LogisticRegression
from transformers import ResNetModel

SIZE, MEAN, STD = 224, [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]


class Net(torch.nn.Module):
    def __init__(self, name: str):
        super().__init__()
        self.body, self.head = ResNetModel.from_pretrained(name), torch.nn.Identity()

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return self.head(self.body(images).pooler_output.flatten(1))


def read(path: Path) -> torch.Tensor:
    image = Image.open(path).convert("RGB").resize((SIZE, SIZE), Image.Resampling.BICUBIC)
    return torch.tensor((np.asarray(image) / 255 - MEAN) / STD).float().permute(2, 0, 1)[None]


def fit_head(net: Net, folder: Path) -> list[str]:
    """For three classes or more, in a subfolder each. Returns their order."""
    files = sorted(folder.glob("*/*"))
    features = torch.cat([net(read(file)) for file in files])
    fitted = LogisticRegression(max_iter=1000).fit(features, [file.parent.name for file in files])
    net.head = torch.nn.Linear(*fitted.coef_.T.shape)
    net.head.load_state_dict({"weight": torch.tensor(fitted.coef_), "bias": torch.tensor(fitted.intercept_)})
    return fitted.classes_.tolist()


name, target, *training = sys.argv[1:]
torch.set_grad_enabled(False)
net, metadata = Net(name).eval(), {"mean": MEAN, "std": STD}
if training:
    metadata["classes"] = fit_head(net, Path(training[0]))
free = {0: "n"} if training else {0: "n", 2: "height", 3: "width"}  # A feature takes any size.
example = (torch.zeros(1, 3, SIZE, SIZE),)
torch.onnx.export(
    net.eval(), example, target, input_names=["images"], dynamic_axes={"images": free}, dynamo=False
)
exported = onnx.load(target)
onnx.helper.set_model_props(exported, {key: json.dumps(value) for key, value in metadata.items()})
onnx.save(exported, target)
