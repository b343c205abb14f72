"""Local models, which score every cell of a picture and judge it by the worst. They find small defects."""
