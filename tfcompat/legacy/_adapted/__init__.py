"""Old names whose successors take other arguments, or that are a few lines on top of them."""
