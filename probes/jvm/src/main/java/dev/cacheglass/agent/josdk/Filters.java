package dev.cacheglass.agent.josdk;

import dev.cacheglass.agent.support.Json;
import dev.cacheglass.agent.support.Reflect;
import java.util.ArrayList;
import java.util.List;

/** Names a source's event filters. */
public final class Filters {
  /** JOSDK's own filter on the primary, which drops updates that leave the generation as it was. */
  public static final String GENERATION = "generation";

  private static final List<String> NAMES = List.of("generic", "onAdd", "onUpdate", "onDelete");

  /** Version 4's deprecated filter on the primary. */
  private static final String LEGACY = "eventFilter";

  private Filters() {}

  /** Takes the simple name of a filter's interface, such as OnAddFilter. */
  public static String nameOf(String type) {
    for (String name : NAMES) {
      if (type.regionMatches(true, 0, name, 0, name.length())) {
        return name;
      }
    }
    return LEGACY;
  }

  public static List<Json> describe(Object source, boolean primary) {
    List<Json> filters = new ArrayList<>();
    if (primary && Layout.filtersByGeneration(source)) {
      filters.add(Json.of("name", GENERATION));
    }
    for (String name : NAMES) {
      Object filter =
          primary && name.equals("onUpdate")
              ? Layout.primaryUpdateFilter(source)
              : Reflect.optionalField(source, name + "Filter");
      if (filter != null) {
        filters.add(Json.of("name", name).with("code", Code.ofUser(filter)));
      }
    }
    Object legacy = Reflect.optionalField(source, "legacyFilters");
    if (legacy != null && !Code.className(legacy).endsWith(".ResourceEventFilters")) {
      filters.add(Json.of("name", LEGACY).with("code", Code.ofUser(legacy)));
    }
    return filters;
  }
}
