/*
 * libwayfield: exact shortest-path distance fields and routes on grids. See docs/c.md.
 * Generated from crates/wayfield-c/src by `scripts/bindings`. Do not edit.
 *
 * Errors
 *   A call gives a status, and wayfield_last_error then says why. A NULL pointer, a wrong size or
 *   a bad name is such an error. A call that fails leaves a builder, options, a grid or a crowd as
 *   it was. It leaves a handle that it was to fill empty, and an output array undefined.
 *   Reading a route or a plan that was not found gives WAYFIELD_NO_ROUTE and the reason again.
 *
 * Pointers
 *   A pointer must lead to as many values as its count says, and may be NULL if that is 0. Text is
 *   UTF-8, and ends in a zero. `options` may always be NULL, for the defaults.
 *
 * Ownership
 *   You own each handle, and free it once, with its own _free function, which takes NULL too.
 *   Free them in any order: a field or a crowd keeps what it needs of its grid. No pointer of yours
 *   is kept after a call, but for a borrowed layer and the distances of a field handle.
 *
 * Lists
 *   A function that "lists" writes its values to `out`, which has room for `capacity`, and their
 *   number to `count`, which may be NULL. With NULL and 0, it gives only the number.
 *
 * Threads
 *   Threads may share every handle, in any calls but its _free. Calls that only read a handle run
 *   at once, and one that changes it takes its turn. An edit of a grid does not wait for searches.
 *   Any thread's edit puts a field out of date, so pause edits between an update and its reads.
 *   Your own arrays have no lock: do not read distances while a call solves or updates them.
 *   A large search uses all cores unless the option "threads" says otherwise. Its threads end
 *   with it.
 *
 * Later versions
 *   Rules, layers and options go by name, and no struct or signature changes. So a program that is
 *   compiled against this header runs with any later libwayfield of the same major version.
 */
