package com.example.websites;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;

/** Downloads the page of a site that is moving here from elsewhere. */
final class Importer {
  private Importer() {}

  static String fetch(String address) {
    try {
      var connection = URI.create(address).toURL().openConnection();
      try (var page = connection.getInputStream()) {
        return new String(page.readAllBytes(), StandardCharsets.UTF_8);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
