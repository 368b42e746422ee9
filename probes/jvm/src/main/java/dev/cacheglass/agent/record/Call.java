package dev.cacheglass.agent.record;

/** One hooked call in progress. A thread reuses these, and clears each when its call ends. */
final class Call {
  final Activity thread;
  int hook;
  Object self;
  Object first;
  Object second;
  Object result;
  Throwable thrown;

  /** What a hook's entry leaves for its exit. */
  Object saved;

  Call(Activity thread) {
    this.thread = thread;
  }

  void clear() {
    self = null;
    first = null;
    second = null;
    result = null;
    thrown = null;
    saved = null;
  }
}
