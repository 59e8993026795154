// BeginThrow.cpp's bitcode, as data of the plugin.
  .section .rodata
  .balign 4
  .globl BeginThrowBitcode, BeginThrowBitcodeEnd
  .hidden BeginThrowBitcode, BeginThrowBitcodeEnd
BeginThrowBitcode:
  .incbin "BeginThrow.bc"
BeginThrowBitcodeEnd:

  .section .note.GNU-stack, "", @progbits
