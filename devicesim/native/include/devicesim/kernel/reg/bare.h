// A vector function makes millions of register-level calls, and they touch only handles, so they go without hooks.
// This has no guard: each API that includes it takes the macros away again at its end.
#define DEVICESIM_BARE [[gnu::no_sanitize_thread, gnu::no_sanitize_coverage, gnu::no_instrument_function]] inline
#define DEVICESIM_INLINED [[gnu::always_inline]] DEVICESIM_BARE
