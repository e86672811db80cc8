! Steps, recorded graphs, and the graph of all commands.
module ofz_graphs
    use ofz_arguments
    use ofz_binding
    use ofz_errors
    use ofz_queues
    use ofz_structs
    implicit none (type, external)
    private
    public :: offze_queue_begin_step, offze_queue_end_step
    public :: offze_graph, offze_queue_begin_graph, offze_queue_end_graph, offze_graph_replay
    public :: offze_graph_set_value, offze_graph_write_dot, offze_graph_destroy
    public :: offze_trace_keep_graph, offze_trace_write_dot

    type :: offze_graph
        type(c_ptr) :: handle = c_null_ptr
    end type

    procedure(takes_pointer), bind(C, name="offze_queue_begin_step") :: c_begin_step
    procedure(takes_pointer), bind(C, name="offze_queue_end_step") :: c_end_step
    procedure(takes_pointer), bind(C, name="offze_queue_begin_graph") :: c_begin
    procedure(makes_from_pointer), bind(C, name="offze_queue_end_graph") :: c_end
    procedure(takes_pointer), bind(C, name="offze_graph_replay") :: c_replay
    procedure(takes_2_pointers), bind(C, name="offze_graph_write_dot") :: c_write_dot
    procedure(takes_pointer), bind(C, name="offze_graph_destroy") :: c_destroy
    procedure(takes_pointer), bind(C, name="offze_trace_write_dot") :: c_trace_write_dot

    interface
        integer(c_int) function c_set_value(graph, launch, parameter, value) &
            bind(C, name="offze_graph_set_value")
            import
            type(c_ptr), value :: graph, launch, parameter
            type(c_arg), value :: value
        end function

        integer(c_int) function offze_trace_keep_graph() bind(C)
            import
        end function
    end interface

contains

    integer function offze_queue_begin_step(queue) result(status)
        type(offze_queue), intent(in) :: queue
        status = told("offze_queue_begin_step", c_begin_step(queue%handle))
    end function

    integer function offze_queue_end_step(queue) result(status)
        type(offze_queue), intent(in) :: queue
        status = told("offze_queue_end_step", c_end_step(queue%handle))
    end function

    integer function offze_queue_begin_graph(queue) result(status)
        type(offze_queue), intent(in) :: queue
        status = told("offze_queue_begin_graph", c_begin(queue%handle))
    end function

    integer function offze_queue_end_graph(queue, graph) result(status)
        type(offze_queue), intent(in) :: queue
        type(offze_graph), intent(out) :: graph
        status = told("offze_queue_end_graph", c_end(queue%handle, graph%handle))
    end function

    integer function offze_graph_replay(graph) result(status)
        type(offze_graph), intent(in) :: graph
        status = told("offze_graph_replay", c_replay(graph%handle))
    end function

    integer function offze_graph_set_value(graph, parameter, value, launch) result(status)
        type(offze_graph), intent(in) :: graph
        character(*), intent(in) :: parameter
        type(offze_arg), intent(in) :: value
        character(*), intent(in), optional :: launch
        character(:), allocatable, target :: launch_storage, parameter_storage
        type(offze_arg), target :: args(1)
        type(c_arg) :: c_args(1)
        args(1) = value
        status = told("offze_graph_set_value", args_to_c(args, c_args))
        if (status /= OFFZE_OK) return
        status = c_set_value(graph%handle, to_c(launch_storage, launch), &
                             to_c(parameter_storage, parameter), c_args(1))
        status = told("offze_graph_set_value", status)
    end function

    integer function offze_graph_write_dot(graph, path) result(status)
        type(offze_graph), intent(in) :: graph
        character(*), intent(in) :: path
        character(:), allocatable, target :: storage
        status = told("offze_graph_write_dot", c_write_dot(graph%handle, to_c(storage, path)))
    end function

    integer function offze_graph_destroy(graph) result(status)
        type(offze_graph), intent(in) :: graph
        status = told("offze_graph_destroy", c_destroy(graph%handle))
    end function

    integer function offze_trace_write_dot(path) result(status)
        character(*), intent(in) :: path
        character(:), allocatable, target :: storage
        status = told("offze_trace_write_dot", c_trace_write_dot(to_c(storage, path)))
    end function
end module
