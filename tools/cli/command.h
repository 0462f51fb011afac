/* The program's commands. Each is given the arguments after its name. */
#ifndef WINNOW_CLI_COMMAND_H
#define WINNOW_CLI_COMMAND_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* How a command ended. The first three are the exit codes; with a failure, the cause is printed. */
typedef enum status { STATUS_OK, STATUS_FAILED, STATUS_USAGE, STATUS_SHOWED_HELP } status;

status bake_command(int argc, char **argv);
status bench_command(int argc, char **argv);
status info_command(int argc, char **argv);
status render_command(int argc, char **argv);
status view_command(int argc, char **argv);

#endif
