package dev.cacheglass.agent.josdk;

import java.lang.reflect.Field;
import java.util.function.Predicate;

/** Runs in a module of its own, so that opening the JDK to it opens nothing to the operator. */
public final class Opener implements Predicate<Field> {
  @Override
  public boolean test(Field field) {
    return field.trySetAccessible();
  }
}
