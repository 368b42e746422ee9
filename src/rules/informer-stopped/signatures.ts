import { oneOf, signature } from '../../model/signature';

export const UNDECODABLE = signature`${oneOf('Cannot deserialize', 'Cannot construct instance', 'Unrecognized field', 'com.fasterxml.jackson')}`;
