/* Keeps the constructors of a kernel's globals from the loader, so that each block runs them on its own stack. */
SECTIONS {
    .devicesim_constructors : {
        HIDDEN(devicesim_first_constructor = .);
        KEEP(*(SORT_BY_INIT_PRIORITY(.init_array.*)))
        KEEP(*(EXCLUDE_FILE(*crtbegin*.o) .init_array))
        HIDDEN(devicesim_last_constructor = .);
    }
}
INSERT BEFORE .init_array;
