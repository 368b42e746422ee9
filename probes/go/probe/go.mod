module cacheglass.internal/probe

go 1.13
