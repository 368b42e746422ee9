package com.example.websites;

import io.javaoperatorsdk.operator.Operator;

public final class WebsiteOperator {
  private WebsiteOperator() {}

  public static void main(String[] args) throws InterruptedException {
    var operator = new Operator();
    operator.register(new WebsiteReconciler());
    operator.start();
    Thread.currentThread().join();
  }
}
