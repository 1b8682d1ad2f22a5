def with_old_positions(path, value):
    return value
