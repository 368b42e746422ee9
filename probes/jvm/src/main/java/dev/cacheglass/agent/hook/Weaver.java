package dev.cacheglass.agent.hook;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import net.bytebuddy.jar.asm.ClassReader;
import net.bytebuddy.jar.asm.ClassVisitor;
import net.bytebuddy.jar.asm.ClassWriter;
import net.bytebuddy.jar.asm.Label;
import net.bytebuddy.jar.asm.MethodVisitor;
import net.bytebuddy.jar.asm.Opcodes;
import net.bytebuddy.jar.asm.Type;

/**
 * Adds calls to {@link Bridge} around hooked methods. It adds no member and no local variable, so
 * classes that are already running can take the change and give it back.
 */
public final class Weaver {
  private static final String BRIDGE = Type.getInternalName(Bridge.class);
  private static final String OBJECT = "Ljava/lang/Object;";

  private Weaver() {}

  public static boolean wants(List<Hook> hooks, String className) {
    for (Hook hook : hooks) {
      if (hook.isFor(className)) {
        return true;
      }
    }
    return false;
  }

  public static byte[] weave(List<Hook> hooks, String className, byte[] original) {
    var reader = new ClassReader(original);
    var writer = new ClassWriter(reader, 0);
    Set<Hook> found = new HashSet<>();
    reader.accept(
        new ClassVisitor(Opcodes.ASM9, writer) {
          @Override
          public MethodVisitor visitMethod(
              int access, String name, String descriptor, String signature, String[] exceptions) {
            MethodVisitor next =
                new FilterCalls(super.visitMethod(access, name, descriptor, signature, exceptions));
            if ((access & (Opcodes.ACC_STATIC | Opcodes.ACC_BRIDGE | Opcodes.ACC_ABSTRACT)) == 0) {
              for (Hook hook : hooks) {
                if (hook.isFor(className) && hook.matches(name, descriptor)) {
                  found.add(hook);
                  return name.equals("<init>")
                      ? new Constructed(next, hooks.indexOf(hook))
                      : new Around(next, hooks.indexOf(hook), descriptor);
                }
              }
            }
            return next;
          }
        },
        0);
    byte[] woven = writer.toByteArray();
    for (Hook hook : hooks) {
      if (hook.isFor(className)) {
        hook.noteWeaving(found.contains(hook));
      }
    }
    return woven;
  }

  private static void callBridge(MethodVisitor code, String name, String parameters) {
    code.visitMethodInsn(Opcodes.INVOKESTATIC, BRIDGE, name, "(" + parameters + ")V", false);
  }

  private static boolean isReference(Type type) {
    return type.getSort() >= Type.ARRAY;
  }

  /** Reports each filter's answer where it is asked: filters are lambdas, which take no hooks. */
  private static final class FilterCalls extends MethodVisitor {
    FilterCalls(MethodVisitor next) {
      super(Opcodes.ASM9, next);
    }

    @Override
    public void visitMethodInsn(
        int opcode, String owner, String name, String descriptor, boolean onInterface) {
      super.visitMethodInsn(opcode, owner, name, descriptor, onInterface);
      if (owner.endsWith("Filter") && name.startsWith("accept") && descriptor.endsWith(")Z")) {
        mv.visitInsn(Opcodes.DUP);
        mv.visitLdcInsn(owner.substring(owner.lastIndexOf('/') + 1));
        callBridge(mv, "filtered", "ZLjava/lang/String;");
      }
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 2, maxLocals);
    }
  }

  /**
   * An object can be passed on only once it is built, so a constructor's one entry is at its end.
   */
  private static final class Constructed extends MethodVisitor {
    private final int hook;

    Constructed(MethodVisitor next, int hook) {
      super(Opcodes.ASM9, next);
      this.hook = hook;
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode == Opcodes.RETURN) {
        mv.visitIntInsn(Opcodes.SIPUSH, hook);
        mv.visitVarInsn(Opcodes.ALOAD, 0);
        mv.visitInsn(Opcodes.ACONST_NULL);
        mv.visitInsn(Opcodes.ACONST_NULL);
        callBridge(mv, "enter", "I" + OBJECT.repeat(3));
      }
      super.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      super.visitMaxs(maxStack + 4, maxLocals);
    }
  }

  private static final class Around extends MethodVisitor {
    private final int hook;
    private final String descriptor;
    private final Label body = new Label();

    Around(MethodVisitor next, int hook, String descriptor) {
      super(Opcodes.ASM9, next);
      this.hook = hook;
      this.descriptor = descriptor;
    }

    /** Passes the first two arguments that are objects. */
    @Override
    public void visitCode() {
      super.visitCode();
      mv.visitIntInsn(Opcodes.SIPUSH, hook);
      mv.visitVarInsn(Opcodes.ALOAD, 0);
      int slot = 1;
      int passed = 0;
      for (Type argument : Type.getArgumentTypes(descriptor)) {
        if (passed < 2 && isReference(argument)) {
          mv.visitVarInsn(Opcodes.ALOAD, slot);
          passed++;
        }
        slot += argument.getSize();
      }
      for (; passed < 2; passed++) {
        mv.visitInsn(Opcodes.ACONST_NULL);
      }
      callBridge(mv, "enter", "I" + OBJECT.repeat(3));
      mv.visitLabel(body);
    }

    @Override
    public void visitInsn(int opcode) {
      if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) {
        Type result = Type.getReturnType(descriptor);
        boolean isBoolean = result.getSort() == Type.BOOLEAN;
        mv.visitInsn(isBoolean || isReference(result) ? Opcodes.DUP : Opcodes.ACONST_NULL);
        if (isBoolean) {
          mv.visitMethodInsn(
              Opcodes.INVOKESTATIC,
              "java/lang/Boolean",
              "valueOf",
              "(Z)Ljava/lang/Boolean;",
              false);
        }
        mv.visitIntInsn(Opcodes.SIPUSH, hook);
        callBridge(mv, "returned", OBJECT + "I");
      }
      super.visitInsn(opcode);
    }

    /** The handler comes last in the table, so that the method's own handlers go first. */
    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
      var handler = new Label();
      mv.visitTryCatchBlock(body, handler, handler, null);
      mv.visitLabel(handler);
      mv.visitFrame(Opcodes.F_FULL, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
      mv.visitInsn(Opcodes.DUP);
      mv.visitIntInsn(Opcodes.SIPUSH, hook);
      callBridge(mv, "threw", "Ljava/lang/Throwable;I");
      mv.visitInsn(Opcodes.ATHROW);
      super.visitMaxs(maxStack + 4, maxLocals);
    }
  }
}
