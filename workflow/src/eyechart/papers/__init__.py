"""The two papers' own experiments, with their figures. Only the plan and the report know of them."""
