"""Queues, buffers and event ids, as the toolkit's TPipe implements them."""

from tests.kit import A950

from .scenarios import Scenario, running

QUEUE = "In q; pipe.InitBuffer(q, 1, 256); Ub e = q.AllocTensor<float>(); "
THROUGH = "DataCopy(e, x, 64); q.EnQue(e); e = q.DeQue<float>(); "
MANY = "In all[%d]; for (auto& q : all) { pipe.InitBuffer(q, 1, 256); Ub e = q.AllocTensor<float>(); " + THROUGH
CALC = "TQue<TPosition::VECCALC, 1> q; pipe.InitBuffer(q, 1, 256); Ub e = q.AllocTensor<float>(); "
IN_PLACE = (
    "TQue<TPosition::VECIN, 0> q; pipe.InitBuffer(q, 2, 256); Ub p, r; q.AllocTensor(p); q.AllocTensor(r); "
    "DataCopy(p, x, 64); DataCopy(r, x[64], 64); q.EnQue(p); q.EnQue(r); q.DeQue(r); Adds(c, r, 0.0f, 64); q.DeQue(p); "
    "q.FreeTensor(p); q.FreeTensor(r); "
)
OTHER = "In r; pipe.InitBuffer(r, 1, 256); "
AGAIN = "e = q.AllocTensor<float>(); q.FreeTensor(e);"
FETCHED = "y.SetValue(0, pipe.FetchEventID(HardEvent::MTE2_V)); "
MISUSE, DOUBTFUL = "error queue-misuse", "warning queue-misuse"

test_scenario = running([
    Scenario("ids_are_not_taken_by_init_buffer", "In all[10]; for (auto& q : all) pipe.InitBuffer(q, 1, 256);"),
    Scenario("free_all_event_gives_ids_back", MANY % 10 + "q.FreeTensor(e); q.FreeAllEvent(); }"),
    Scenario("eight_freed_buffers", MANY % 8 + "q.FreeTensor(e); }"),
    Scenario("nine_freed_buffers", MANY % 9 + "q.FreeTensor(e); }", MISUSE, "all 8 event ids of V_MTE2"),
    Scenario("the_950_has_28_mutexes", MANY % 28 + "q.FreeTensor(e); }", soc=A950),
    Scenario("the_950_has_no_29th", MANY % 29 + "q.FreeTensor(e); }", MISUSE, "mutex", soc=A950),
    Scenario("fetch_passes_over_a_queues_id", QUEUE + "q.EnQue(e); " + FETCHED + "q.DeQue<float>(); q.FreeTensor(e);",
             y=[1]),
    Scenario("deque_gives_its_id_back", QUEUE + THROUGH + FETCHED + "q.FreeTensor(e);", y=[0]),
    Scenario("queues_of_the_950_take_no_id", QUEUE + "q.EnQue(e); " + FETCHED + "q.DeQue<float>(); q.FreeTensor(e);",
             y=[0], soc=A950),
    Scenario("depth_0_keeps_its_ids", IN_PLACE + FETCHED, y=[2]),
    Scenario("depth_0_waits_for_the_tensor_named", IN_PLACE + "OUT(c)", y=[65, 66]),
    Scenario("release_of_no_id", "pipe.ReleaseEventID<HardEvent::V_S>(9);", "error invalid-instruction", "is 9"),
    Scenario("release_of_a_fetched_id", "pipe.ReleaseEventID<HardEvent::V_S>(pipe.FetchEventID(HardEvent::V_S));"),
    Scenario("release_of_a_queues_id", QUEUE + "q.FreeTensor(e); pipe.ReleaseEventID<HardEvent::V_MTE2>(0);", MISUSE,
             "a queue holds"),
    Scenario("veccalc_orders_the_copy_pipes", CALC + THROUGH + "DataCopy(y, e, 64); q.FreeTensor(e);", y=[1, 2]),
    Scenario("veccalc_is_no_vector_barrier",
             CALC + "Duplicate(e, 1.0f, 64); q.EnQue(e); q.DeQue<float>(); Adds(c, e, 1.0f, 64); "
             "q.FreeTensor(e); OUT(c)", "error pipe-hazard"),
    Scenario("deque_by_the_same_route",
             QUEUE + "Duplicate(e, 3.0f, 64); q.EnQue<TPosition::VECOUT, TPosition::GM>(e); "
             "e = q.DeQue<TPosition::VECOUT, TPosition::GM, float>(); DataCopy(y, e, 64); q.FreeTensor(e);", y=[3]),
    Scenario("deque_by_another_route",
             QUEUE + "q.EnQue(e); e = q.DeQue<TPosition::VECOUT, TPosition::GM, float>(); q.FreeTensor(e);",
             MISUSE, "waits for ever for V_MTE3"),
    Scenario("any_pipe_can_wait_for_a_mutex",
             QUEUE + "DataCopy(e, x, 64); q.EnQue(e); e = q.DeQue<TPosition::VECIN, TPosition::VECOUT, float>(); "
             "DataCopy(y, e, 64); q.FreeTensor(e);", y=[1, 2], soc=A950),
    Scenario("never_freed", QUEUE, DOUBTFUL, "never freed"),
    Scenario("never_freed_before_reset", QUEUE + "pipe.Reset();", DOUBTFUL, "never freed"),
    Scenario("freed_twice", QUEUE + "q.FreeTensor(e); q.FreeTensor(e);", MISUSE, "already freed"),
    Scenario("with_mutexes_a_last_free_may_be_a_second", QUEUE + "q.FreeTensor(e); q.FreeTensor(e);", DOUBTFUL,
             "already freed", soc=A950),
    Scenario("with_mutexes_a_last_free_may_precede_the_deque", QUEUE + "q.EnQue(e); q.FreeTensor(e); q.DeQue<float>();",
             DOUBTFUL, "still in the queue", soc=A950),
    Scenario("with_mutexes_a_last_free_may_be_of_another_queue", QUEUE + OTHER + "r.FreeTensor(e);", DOUBTFUL,
             "did not allocate", soc=A950),
    Scenario("an_allocation_after_a_second_free", QUEUE + "q.FreeTensor(e); q.FreeTensor(e); " + AGAIN, MISUSE,
             "already freed", soc=A950),
    Scenario("an_allocation_after_another_queues_free", QUEUE + OTHER + "r.FreeTensor(e); q.FreeTensor(e); " + AGAIN,
             MISUSE, "did not allocate", soc=A950),
    Scenario("reset_turns_atomics_off",
             "SetAtomicAdd<float>(); DataCopy(y, a, 64); Idle(); pipe.Reset(); Ub d = Take(pipe, 1024); "
             "Duplicate(d, 5.0f, 256); OUT(d)", y=[5, 5]),
    Scenario("the_stack_buffer_ends_short_of_ub",
             "Ub rest; PopStackBuffer<float, TPosition::LCM>(rest); y.SetValue(0, rest.GetSize() * 4);",
             y=[(192 - 16) * 1024 - 128]),
])  # fmt: skip
