// The guardian is a process that cleans up if kflags dies without running its destructors, as after
// `kill -9`. It kills the process groups and removes the folders that are guarded at that moment.
//
// startGuardian or guardFolder starts the guardian, once. If the system cannot start one, or
// thousands of things are guarded already, kflags works on without that protection. All functions
// are safe on any thread.
#pragma once

#include <sys/types.h>

#include <string>

namespace kflags {

// Call this before starting a child, so that the child is unguarded only for an instant.
void startGuardian();

// Release a group before reaping its leader, after which the number may be another process's.
void guardGroup(pid_t group);
void releaseGroup(pid_t group);

// For a process that leads no group, this kills just that process.
void killGroup(pid_t group);

void guardFolder(const std::string& path);
void releaseFolder(const std::string& path);

// Makes the guardian clean up and exit, and waits for that. Otherwise it would remain as a zombie
// in a container whose first process reaps none, or as a child of the program that replaces kflags.
void finishGuardian();

}  // namespace kflags
