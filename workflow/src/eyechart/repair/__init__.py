"""Repairing a trained network without labels: a router, filters and refitted layers, in one ONNX file.

- `exposure` is a table of the stops that a picture has lost. It is left alone where clean pictures are as
  dark.
- `router` is a linear discriminant. It picks a route, which is a kind of damage.
- `sharpener` is each route's least-squares filter in the cosine basis, and `denoiser` works on patches of 8
  px.
- `expert` refits the first layers in order, by ridge regression: up to 30% of the weights, or all of a small
  network's.

Three quarters of the images fit these parts, in mirrored and cropped views. A fixed batch size is freed if
all outputs list the pictures along their first axis. Otherwise the file runs that many copies of each
picture.
"""
