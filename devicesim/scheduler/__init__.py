"""The whole chip: launches, their admission to cores, global memory and the search for deadlocks."""
