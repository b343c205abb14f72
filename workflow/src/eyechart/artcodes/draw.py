"""Show what the decoder found."""

from collections.abc import Sequence

import cv2
import numpy as np

from eyechart.artcodes.decode import Marker

# These colours are from the Okabe-Ito palette, which stays distinct under colour blindness.
ROOT = (0, 114, 178)
REGION = (240, 228, 66)
BLOB = (213, 94, 0)
TEXT = (255, 255, 255)
FONT = cv2.FONT_HERSHEY_SIMPLEX


def draw_markers(image: np.ndarray, markers: Sequence[Marker]) -> np.ndarray:
    """Draw blue outlines, yellow regions, red blobs and each code on a copy of the image.

    The image is uint8 (h, w) or (h, w, 3), and the result is uint8 (h, w, 3).
    """
    drawing = np.dstack([image] * 3) if image.ndim == 2 else image.copy()
    pen = max(round(max(image.shape[:2]) / 400), 1)
    tinted = drawing.copy()
    for marker in markers:
        cv2.fillPoly(tinted, marker.regions, REGION)
    drawing = cv2.addWeighted(drawing, 0.5, tinted, 0.5, 0)
    for marker in markers:
        cv2.polylines(drawing, [marker.outline], True, ROOT, pen, cv2.LINE_AA)
        cv2.fillPoly(drawing, [blob for blobs in marker.blobs for blob in blobs], BLOB, cv2.LINE_AA)
    for marker in markers:
        _label(drawing, marker, pen)
    return drawing


def _label(drawing: np.ndarray, marker: Marker, pen: int) -> None:
    """Write the code above the regions, or as near to there as the picture allows."""
    scale, padding = 0.45 * pen, 3 * pen
    (width, height), _ = cv2.getTextSize(marker.text, FONT, scale, pen)
    width, height = width + 2 * padding, height + 2 * padding
    left, top, _, _ = cv2.boundingRect(np.concatenate(marker.regions))
    left, top = max(min(left, drawing.shape[1] - width), 0), max(top - height - padding, 0)
    cv2.rectangle(drawing, (left, top), (left + width, top + height), ROOT, cv2.FILLED)
    cv2.putText(drawing, marker.text, (left + padding, top + height - padding), FONT, scale, TEXT, pen)
