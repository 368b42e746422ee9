package dev.cacheglass.agent.record;

/** One hooked call in progress. A thread reuses these, and clears each when its call ends. */
final class Call {
  final Activity thread;
  final Call outer;
  Call inner;
  int hook = -1;
  Object self;
  Object first;
  Object second;
  Object result;
  Throwable thrown;

  /** What a hook's entry leaves for its exit. */
  Object saved;

  Call(Activity thread, Call outer) {
    this.outer = outer;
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
