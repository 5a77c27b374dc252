def row_center(x, scale):
    x = x.astype("float64")
    return scale * (x - x.mean(axis=0))
