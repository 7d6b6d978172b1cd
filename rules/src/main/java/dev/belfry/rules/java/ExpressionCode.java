package dev.belfry.rules.java;

import java.math.BigDecimal;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Checks one method against the allow-list, and adds the calls that charge its budget. Loops are refused, so only
 * lambdas and regular expressions can repeat, and only they check the time.
 */
final class ExpressionCode extends MethodVisitor {
    private static final String BUDGET = Type.getInternalName(Budget.class);
    private static final Set<String> STAND_INS = Stream.of(StandIns.class.getDeclaredMethods())
            .map(method -> method.getName() + Type.getMethodDescriptor(method))
            .collect(Collectors.toUnmodifiableSet());

    private final ExpressionClass owningClass;
    private final boolean lambda;
    private final Set<Label> passed = new HashSet<>();

    ExpressionCode(MethodVisitor writer, ExpressionClass owningClass, boolean lambda) {
        super(Opcodes.ASM9, writer);
        this.owningClass = owningClass;
        this.lambda = lambda;
    }

    /** The descriptor of a static method that takes what this call takes, its receiver included. */
    static String asStatic(int opcode, String owner, String type) {
        return opcode == Opcodes.INVOKESTATIC ? type : "(L" + owner + ";" + type.substring(1);
    }

    @Override
    public void visitCode() {
        super.visitCode();
        if (lambda) {
            super.visitMethodInsn(Opcodes.INVOKESTATIC, BUDGET, "checkTime", "()V", false);
        }
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String type, boolean isInterface) {
        AllowList.require(owner, name);
        if (name.equals("<init>")) {
            construct(owner, type);
            return;
        }
        String staticType = asStatic(opcode, owner, type);
        if (STAND_INS.contains(name + staticType)) {
            callStandIn(name, staticType);
        } else {
            super.visitMethodInsn(opcode, owner, name, type, isInterface);
        }
        boolean alreadyInMemory = owner.equals(Type.getInternalName(Row.class)) && name.equals("text");
        if (Type.getReturnType(type).getSort() >= Type.ARRAY && !alreadyInMemory) {
            showBudget("made", "(Ljava/lang/Object;)V");
        }
    }

    private void construct(String owner, String type) {
        boolean decimal = owner.equals(Type.getInternalName(BigDecimal.class));
        if (decimal && type.equals("(Ljava/lang/String;)V")) {
            showBudget("digits", "(Ljava/lang/String;)V");
        } else if (!type.matches(decimal ? "\\([IJD]\\)V" : "\\((Ljava/lang/String;)?\\)V")) {
            throw AllowList.refusal("use this constructor of " + owner.replace('/', '.'));
        }
        super.visitMethodInsn(Opcodes.INVOKESPECIAL, owner, "<init>", type, false);
    }

    @Override
    public void visitFieldInsn(int opcode, String owner, String name, String type) {
        AllowList.require(owner, name);
        super.visitFieldInsn(opcode, owner, name, type);
    }

    @Override
    public void visitInvokeDynamicInsn(String name, String type, Handle bootstrap, Object... arguments) {
        if (!bootstrap.getName().equals("metafactory")) {
            throw AllowList.refusal("use " + bootstrap.getOwner().replace('/', '.') + "." + bootstrap.getName());
        }
        super.visitInvokeDynamicInsn(
                name, type, bootstrap, arguments[0], owningClass.asLambda((Handle) arguments[1]), arguments[2]);
    }

    @Override
    public void visitLabel(Label label) {
        passed.add(label);
        super.visitLabel(label);
    }

    @Override
    public void visitJumpInsn(int opcode, Label target) {
        requireAhead(target);
        if (opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IF_ACMPNE) {
            // If == compared identity, row.text("status") == "FAILED" would compile, never match, and page nobody.
            callStandIn("same", "(Ljava/lang/Object;Ljava/lang/Object;)Z");
            super.visitJumpInsn(opcode == Opcodes.IF_ACMPEQ ? Opcodes.IFNE : Opcodes.IFEQ, target);
        } else {
            super.visitJumpInsn(opcode, target);
        }
    }

    @Override
    public void visitTableSwitchInsn(int least, int most, Label otherwise, Label... cases) {
        requireAhead(otherwise, cases);
        super.visitTableSwitchInsn(least, most, otherwise, cases);
    }

    @Override
    public void visitLookupSwitchInsn(Label otherwise, int[] keys, Label[] cases) {
        requireAhead(otherwise, cases);
        super.visitLookupSwitchInsn(otherwise, keys, cases);
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode == Opcodes.ANEWARRAY) {
            showBudget("elements", "(I)V");
        }
        super.visitTypeInsn(opcode, type);
    }

    @Override
    public void visitIntInsn(int opcode, int operand) {
        if (opcode == Opcodes.NEWARRAY) {
            showBudget("elements", "(I)V");
        }
        super.visitIntInsn(opcode, operand);
    }

    @Override
    public void visitMultiANewArrayInsn(String type, int dimensions) {
        throw AllowList.refusal("make an array of arrays");
    }

    @Override
    public void visitTryCatchBlock(Label start, Label end, Label handler, @Nullable String type) {
        throw AllowList.refusal("use try or synchronized");
    }

    private void requireAhead(Label target, Label... more) {
        if (passed.contains(target) || Stream.of(more).anyMatch(passed::contains)) {
            throw AllowList.refusal("loop");
        }
    }

    private void callStandIn(String name, String type) {
        super.visitMethodInsn(Opcodes.INVOKESTATIC, Type.getInternalName(StandIns.class), name, type, false);
    }

    /** Passes the top of the stack to a method of the budget, and leaves it there. */
    private void showBudget(String method, String type) {
        super.visitInsn(Opcodes.DUP);
        super.visitMethodInsn(Opcodes.INVOKESTATIC, BUDGET, method, type, false);
    }
}
