package probe

type unstructured interface {
	UnstructuredContent() map[string]interface{}
}

// unstructuredObject reads the metadata of an unstructured object through views. The object's own getters read
// its shared maps.
type unstructuredObject struct{ original unstructured }

func (u unstructuredObject) metadata(name string) interface{} {
	return viewOfRecord(viewOfRecord(u.original.UnstructuredContent())["metadata"])[name]
}

func (u unstructuredObject) GetNamespace() string       { return textOf(u.metadata("namespace")) }
func (u unstructuredObject) GetName() string            { return textOf(u.metadata("name")) }
func (u unstructuredObject) GetResourceVersion() string { return textOf(u.metadata("resourceVersion")) }

func (u unstructuredObject) GetGeneration() int64 {
	generation, _ := u.metadata("generation").(int64)
	return generation
}

func (u unstructuredObject) GetLabels() map[string]string {
	labels := map[string]string{}
	for name, value := range viewOfRecord(u.metadata("labels")) {
		labels[name] = textOf(value)
	}
	return labels
}

func (u unstructuredObject) GetFinalizers() (finalizers []string) {
	for _, each := range listOf(u.metadata("finalizers")) {
		finalizers = append(finalizers, textOf(each))
	}
	return finalizers
}

func (u unstructuredObject) owners() (owners []owner) {
	for _, each := range listOf(u.metadata("ownerReferences")) {
		reference := viewOfRecord(each)
		owners = append(owners, owner{
			APIVersion: textOf(reference["apiVersion"]),
			Kind:       textOf(reference["kind"]),
			Name:       textOf(reference["name"]),
			UID:        textOf(reference["uid"]),
			Controller: reference["controller"] == true,
		})
	}
	return owners
}

// stored gives the object as the cache holds it.
func stored(o object) interface{} {
	if u, ok := o.(unstructuredObject); ok {
		return u.original
	}
	return o
}

func textOf(value interface{}) string {
	text, _ := value.(string)
	return text
}

func listOf(value interface{}) []interface{} {
	list, _ := value.([]interface{})
	return list
}

func recordOf(value interface{}) record {
	members, _ := value.(record)
	return members
}
