"""What pictures from the field suffer from, told by simulation on the user's own images.

1. Each picture gives 85 statistics: its spectrum by ring and by direction, its contrast by octave, its
   brightness and tint, and how JPEG's blocks differ from those between. They are taken on the file's own
   pixels, and on a small copy of all of it.
2. Up to 240 of the lab's images get random faults. A forest learns from 1,500 such pictures where to start.
3. A search then finds the faults under which those images have the field's mean statistics, by the method of
   simulated moments (McFadden, 1989). Differences count in proportion to how little single pictures vary, so
   the content counts for little. Faults that hardly improve the match are dropped.
4. A field whose pictures vary far more than one condition's is halved, if the halves match as well.
5. The model is tested under those faults. If it gives scores, the result is corrected by how much surer or
   less sure it is in the field.
"""
