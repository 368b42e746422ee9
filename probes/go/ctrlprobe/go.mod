module cacheglass.internal/ctrlprobe

go 1.24.0

require (
	cacheglass.internal/probe v0.1.0
	k8s.io/apimachinery v0.33.0
	k8s.io/client-go v0.33.0
	sigs.k8s.io/controller-runtime v0.21.0
)

replace cacheglass.internal/probe => ../probe
